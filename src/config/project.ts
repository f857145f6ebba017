import { existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { fingerprint } from '../core/fingerprint.ts';

export interface Project {
  /** Safe as a folder name. Worktrees of one repository share it; namesakes do not. */
  key: string;
  /** Other keys under which an earlier release may have stored this project. */
  formerKeys: string[];
  /** The top of this checkout, or the working directory outside git. */
  root: string;
}

export function gitCommonDir(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  const stats = existsSync(dotGit) ? statSync(dotGit) : undefined;
  if (stats?.isDirectory()) return dotGit;
  const target = stats?.isFile() ? /^gitdir: (.+)/.exec(readFileSync(dotGit, 'utf8'))?.[1] : undefined;
  if (!target) return undefined;
  const gitDir = resolve(folder, target.trim());
  const pointer = join(gitDir, 'commondir');
  return existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir;
}

function keyOf(path: string): string {
  const name = basename(basename(path) === '.git' ? dirname(path) : path);
  return `${name.replace(/[^\w-]+/g, '_').slice(0, 40)}-${fingerprint(path)}`;
}

/** Windows editors say `c:\app` and terminals `C:\app`. Release 0.1.0 gave each spelling a key of its own. */
export function projectKeys(path: string): Pick<Project, 'key' | 'formerKeys'> {
  const real = existsSync(path) ? realpathSync(path) : path;
  const drive = /^[a-z](?=:)/i.exec(real)?.[0];
  if (!drive) return { key: keyOf(real), formerKeys: [] };
  return { key: keyOf(drive.toUpperCase() + real.slice(1)), formerKeys: [keyOf(drive.toLowerCase() + real.slice(1))] };
}

/** Whether a stored record's key names this project. */
export function isProject({ key, formerKeys }: Project, storedKey: string | undefined): boolean {
  return storedKey === key || formerKeys.some((former) => former === storedKey);
}

/** Finds the project by reading `.git` itself, as starting git would cost more than the rest of a hook. */
export function projectAt(cwd: string): Project {
  const start = resolve(cwd);
  for (let folder = start; ; folder = dirname(folder)) {
    const common = gitCommonDir(folder);
    if (common) return { ...projectKeys(common), root: folder };
    if (dirname(folder) === folder) return { ...projectKeys(start), root: start };
  }
}

/** The outermost repository that has this one as a submodule. One that merely lies inside another has none. */
export function superproject({ root }: Project): Project | undefined {
  const outer = projectAt(dirname(root));
  const list = join(outer.root, '.gitmodules');
  if (outer.root === root || !existsSync(list)) return undefined;
  const paths = Array.from(readFileSync(list, 'utf8').matchAll(/^\s*path ?= ?"?(.+?)"?\s*$/gm), ([, path]) => path);
  return paths.includes(relative(outer.root, root).replaceAll(sep, '/')) ? (superproject(outer) ?? outer) : undefined;
}

export function moveWithoutOverwriting(from: string, to: string): void {
  if (!existsSync(to)) {
    renameSync(from, to);
  } else if (statSync(from).isDirectory()) {
    for (const name of readdirSync(from)) moveWithoutOverwriting(join(from, name), join(to, name));
    if (readdirSync(from).length === 0) rmdirSync(from);
  }
}

/** Brings what was stored under a project's former keys to its present one. */
export function adoptFormerFolders(home: string, { key, formerKeys }: Project): void {
  for (const formerKey of formerKeys) {
    const folder = join(home, 'projects', formerKey);
    try {
      if (existsSync(folder)) moveWithoutOverwriting(folder, join(home, 'projects', key));
    } catch {
      // Another process got there first, or a sandbox made the store read-only. The next run moves the rest.
    }
  }
}
