import { clipped } from '../core/lines.ts';
import { dayOf } from '../core/time.ts';
import { UserError } from '../core/user-error.ts';
import { type Artifact, readArtifact, storedIds } from './artifact-file.ts';
import { prunedAt } from './pruned-ids.ts';

/** Opens an artifact by its id or a unique start of it, or says why not. */
export function findArtifact(home: string, idOrPrefix: string): Artifact {
  const prefix = idOrPrefix.toLowerCase();
  if (!/^[a-z0-9]{1,8}$/.test(prefix)) {
    throw new UserError(
      `"${clipped(idOrPrefix, 60)}" is not an artifact id. Ids are 8 letters and digits; see \`spillway list\`.`,
    );
  }
  const ids = prefix.length === 8 ? [prefix] : storedIds(home).filter((id) => id.startsWith(prefix));
  if (ids.length > 1)
    throw new UserError(`${prefix} starts ${ids.length} ids (${ids.slice(0, 5).join(', ')}). Give more of it.`);
  const artifact = ids[0] && readArtifact(home, ids[0]);
  if (artifact) return artifact;
  const at = prunedAt(home, prefix);
  if (at === undefined) throw new UserError(`There is no artifact ${prefix}. Check the id with \`spillway list\`.`);
  throw new UserError(`Artifact ${prefix} was pruned on ${dayOf(at)} and cannot be restored. Run its command again.`);
}
