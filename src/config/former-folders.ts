import { existsSync, readdirSync, renameSync, rmdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from './project.ts';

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
