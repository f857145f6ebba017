import { clipped } from '../core/lines.ts';
import { dayOf } from '../core/time.ts';
import { UserError } from '../core/user-error.ts';
import { type Artifact, prunedAt, readArtifact, storedIds } from './artifact-file.ts';
import type { ArtifactInfo } from './index-log.ts';
import { listArtifacts } from './list.ts';
import { type Reach, reachByWholeId, refusal } from './reach.ts';

function idsStarting(home: string, prefix: string, reach?: Reach): string[] {
  if (prefix.length === 8) return [prefix];
  const ids = reach ? listArtifacts(home, { reach }).map(({ id }) => id) : storedIds(home);
  return ids.filter((id) => id.startsWith(prefix));
}

/** Opens an artifact by its id or a unique start of it, or says why not. */
export function findArtifact(home: string, idOrPrefix: string, reach?: Reach): Artifact {
  const prefix = idOrPrefix.toLowerCase();
  if (!/^[a-z0-9]{1,8}$/.test(prefix)) {
    throw new UserError(
      `"${clipped(idOrPrefix, 60)}" is not an artifact id. Ids are 8 letters and digits; see \`spillway list\`.`,
    );
  }
  const ids = idsStarting(home, prefix, reach);
  if (ids.length > 1)
    throw new UserError(`${prefix} starts ${ids.length} ids (${ids.slice(0, 5).join(', ')}). Give more of it.`);
  const artifact = ids[0] && readArtifact(home, ids[0]);
  const reason = artifact && reach && refusal(reachByWholeId(home, reach, artifact), artifact);
  if (reason) throw new UserError(reason);
  if (artifact) return artifact;
  const at = prunedAt(home, prefix);
  if (at === undefined) throw new UserError(`There is no artifact ${prefix}. Check the id with \`spillway list\`.`);
  throw new UserError(`Artifact ${prefix} was pruned on ${dayOf(at)} and cannot be restored.`);
}

const wordsOf = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;

/**
 * The stored calls whose command or path has a name's words in a row, newest first. Those that are exactly the name
 * leave out the rest.
 */
export function callsNamed(home: string, name: string, reach?: Reach): { calls: ArtifactInfo[]; isExact: boolean } {
  const words = wordsOf(name);
  const named = listArtifacts(home, { reach }).filter(({ subject }) => wordsOf(subject).includes(words));
  const exact = named.filter(({ subject }) => wordsOf(subject) === words);
  return { calls: exact.length > 0 ? exact : named, isExact: exact.length > 0 };
}
