import { constants, copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../store/files.ts';
import { artifactPath } from '../../store/layout.ts';

// For a host whose tools may read a folder of its own with no prompt, but not our store.

export function copyArtifact(folder: string, home: string, id: string): void {
  copyFileSync(artifactPath(home, id), join(folder, `${id}.json`), constants.COPYFILE_FICLONE);
}

/** Whether a file that is named for an artifact has outlived it. */
export function isOrphan(name: string, home: string): boolean {
  return !existsSync(artifactPath(home, name.split('.')[0] ?? ''));
}

export function removeOrphans(folder: string, home: string): void {
  for (const name of namesIn(folder)) if (isOrphan(name, home)) rmSync(join(folder, name), { force: true });
}
