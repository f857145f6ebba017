import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { type Project, projectAt } from '../../config/project.ts';
import type { CallResult, Message, ToolCall } from '../../sessions/message.ts';
import { namesIn } from '../../store/files.ts';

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

function inside(root: string, paths: readonly (string | undefined)[]): string[] {
  const own = paths.flatMap((path) => (path ? relative(root, isAbsolute(path) ? path : join(root, path)) : []));
  return [...new Set(own)].filter((path) => !path.startsWith('..') && !RELOADED_BY_HOST.test(path));
}

export function succeededCalls(messages: readonly Message[], isWanted?: (result: CallResult) => boolean): ToolCall[] {
  const results = messages.flatMap(({ results }) => results).filter((one) => !one.isError && (isWanted?.(one) ?? true));
  const ids = new Set(results.map(({ callId }) => callId));
  return messages.flatMap(({ calls }) => calls).filter(({ id }) => ids.has(id));
}

/** A session may start outside any repository, as desktop ones do. Its project is then that of the files it edits. */
export function workspaceOf(started: Project, messages: readonly Message[], env: NodeJS.ProcessEnv): Workspace {
  const calls = succeededCalls(messages).reverse();
  const paths = (kind: ToolCall['kind']): string[] => calls.flatMap((call) => (call.kind === kind && call.path) || []);
  const edited = paths('edit');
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
    readFiles: inside(root, paths('read')),
  };
}
