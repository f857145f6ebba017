import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fingerprint } from '../core/fingerprint.ts';

export interface Project {
  /** Safe as a folder name. Worktrees of one repository share it; namesakes do not. */
  key: string;
  /** The top of this checkout, or the working directory outside git. */
  root: string;
}

function gitCommonDir(folder: string): string | undefined {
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
  const real = existsSync(path) ? realpathSync(path) : path;
  const name = basename(basename(real) === '.git' ? dirname(real) : real);
  return `${name.replace(/[^\w-]+/g, '_').slice(0, 40)}-${fingerprint(real)}`;
}

/** Finds the project by reading `.git` itself, as starting git would cost more than the rest of a hook. */
export function projectAt(cwd: string): Project {
  const start = resolve(cwd);
  for (let folder = start; ; folder = dirname(folder)) {
    const common = gitCommonDir(folder);
    if (common) return { key: keyOf(common), root: folder };
    if (dirname(folder) === folder) return { key: keyOf(start), root: start };
  }
}
