import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { type Project, projectAt } from '../../config/project.ts';
import { namesIn } from '../../store/files.ts';
import { filesOf, type ToolUse } from '../tool-uses.ts';

const GIT_TIMEOUT_MS = 1000;
export const STATE_FILE = /(?:^|[\\/])(?:state|status|progress|decisions?|handoff|todo|plan)\.md$/i;
const RELOADED_BY_HOST = /(?:^|[\\/])(?:CLAUDE(?:\.local)?|AGENTS|GEMINI)\.md$/;

interface GitFacts {
  branch: string;
  commit: string;
  /** Paths from the root. Edits made through the shell show up only here. */
  uncommitted: string[];
}

/** Where the work stands on disk. Paths inside the project are given from its root. */
export interface Workspace extends Project {
  git?: GitFacts;
  stateFiles: string[];
  /** Both newest first. */
  editedFiles: string[];
  readFiles: string[];
}

/** Takes no lock and starts no file monitor. Empty outside a repository, or when git is slow or absent. */
export function askGit(root: string, env: NodeJS.ProcessEnv, args: readonly string[]): string {
  // Every prompt's hook holds this file, and loading that module would add a tenth of Node's own start to each.
  const { spawnSync }: typeof import('node:child_process') = createRequire(process.execPath)('node:child_process');
  const options = { cwd: root, env, encoding: 'utf8', timeout: GIT_TIMEOUT_MS } as const;
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args], options);
  return status === 0 ? stdout : '';
}

export function gitFacts(root: string, env: NodeJS.ProcessEnv): GitFacts | undefined {
  const rows = askGit(root, env, ['status', '--porcelain=v2', '--branch', '--no-renames', '-z']).split('\0');
  const fact = (name: string): string | undefined => rows.find((row) => row.startsWith(name))?.slice(name.length);
  const branch = fact('# branch.head ');
  const uncommitted = rows.flatMap((row) => /^(?:\? |1 (?:\S+ ){7}|u (?:\S+ ){9})(.+)/s.exec(row)?.[1] ?? []);
  return branch ? { branch, commit: fact('# branch.oid ')?.slice(0, 12) ?? '', uncommitted } : undefined;
}

const isRepository = ({ root }: Project): boolean => existsSync(join(root, '.git'));

function inside(root: string, paths: readonly string[]): string[] {
  const own = paths.map((path) => relative(root, resolve(root, path)));
  return [...new Set(own)].filter((path) => !path.startsWith('..') && !RELOADED_BY_HOST.test(path));
}

/** A session may start outside any repository, as desktop ones do. Its project is then that of the files it edits. */
export function workspaceOf(started: Project, uses: readonly ToolUse[], env: NodeJS.ProcessEnv): Workspace {
  const edited = [...filesOf(uses, 'edit').keys()];
  const workedOn = edited[0] && isAbsolute(edited[0]) ? projectAt(dirname(edited[0])) : started;
  const project = !isRepository(started) && isRepository(workedOn) ? workedOn : started;
  const { root } = project;
  const folders = ['.', 'docs'].filter((folder) => existsSync(`${join(root, folder)}/.`));
  const nearby = folders.flatMap((folder) => namesIn(join(root, folder)).map((name) => join(folder, name)));
  return {
    ...project,
    git: gitFacts(root, env),
    stateFiles: nearby.filter((path) => STATE_FILE.test(path)),
    editedFiles: inside(root, edited),
    readFiles: inside(root, [...filesOf(uses, 'read').keys()]),
  };
}
