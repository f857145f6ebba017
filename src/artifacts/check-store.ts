import { existsSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, messageOf } from '../core/user-error.ts';
import { readLog, writeAtomically } from '../store/files.ts';
import { artifactPath } from '../store/layout.ts';
import { readArtifact, storedIds } from './artifact-file.ts';
import { type ArtifactInfo, artifactInfoSchema, indexArtifact, indexFiles } from './index-log.ts';

/** Room for one large artifact. */
const LOW_SPACE_BYTES = 10_000_000;

/** Why nothing can be stored under the home, found by trying. Gives undefined when all is well. */
export function whyUnwritable(home: string): string | undefined {
  const folders = ['artifacts', 'sessions', 'ledger'].map((name) => join(home, name)).filter(existsSync);
  try {
    for (const folder of [home, ...folders]) {
      const probe = join(folder, `.probe-${process.pid}`);
      writeAtomically(probe, 'probe');
      rmSync(probe);
    }
    const { bavail, bsize } = statfsSync(home);
    return bavail * bsize < LOW_SPACE_BYTES ? `the disk is almost full (${bavail * bsize} bytes free)` : undefined;
  } catch (error) {
    if (hasCode(error, 'ENOSPC', 'EDQUOT')) return `the disk is full (${messageOf(error)})`;
    if (hasCode(error, 'EROFS', 'EACCES', 'EPERM')) return `it is read-only (${messageOf(error)})`;
    return `it cannot be created or written (${messageOf(error)})`;
  }
}

interface StoreDamage {
  artifacts: number;
  /** The paths of artifacts that cannot be read. Nothing can rebuild these. */
  damaged: string[];
  /** Readable artifacts that no index lists. */
  unindexed: ArtifactInfo[];
}

export function inspectStore(home: string): StoreDamage {
  const ids = storedIds(home);
  const indexed = new Set(
    indexFiles(home).flatMap(({ path }) => readLog(path, artifactInfoSchema).records.map(({ id }) => id)),
  );
  const damage: StoreDamage = { artifacts: ids.length, damaged: [], unindexed: [] };
  for (const id of ids) {
    try {
      const artifact = readArtifact(home, id);
      if (artifact && !indexed.has(id)) damage.unindexed.push(artifactInfoSchema.parse(artifact));
    } catch {
      damage.damaged.push(artifactPath(home, id));
    }
  }
  return damage;
}

/** Lists unindexed artifacts again, by appending. A damaged cache needs nothing, as it rebuilds itself. */
export function repairStore(home: string): number {
  const { unindexed } = inspectStore(home);
  for (const info of unindexed.sort((a, b) => a.at - b.at)) indexArtifact(home, info);
  return unindexed.length;
}
