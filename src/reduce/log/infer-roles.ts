import { indentOf, isBlank, isPlain, type Line } from '../line.ts';
import { opensBlock } from './blocks.ts';
import type { CountOf } from './census.ts';

const SOURCE_POINTER = /^\s{0,8}(?:--> |,-\[|╭─\[|┌─ )/;
const ENDS_IN_A_PLACE = /:\d+:? ?$/;
const MAX_PROMOTED = 10;

/** A place on a line of its own, which opens a paragraph, says where the message under it applies. */
function isPlaceOfNext(lines: readonly Line[], at: number): boolean {
  const [above, line, below] = [lines[at - 1], lines[at] as Line, lines[at + 1]];
  return (
    below !== undefined &&
    opensBlock(below) &&
    ENDS_IN_A_PLACE.test(line.text) &&
    indentOf(line) === 0 &&
    (!above || isBlank(above))
  );
}

/** Gives roles that follow from a line's surroundings, for the tools that no rule knows. */
export function inferRoles(lines: readonly Line[], countOf: CountOf, hasFailed: boolean): void {
  // Whatever stands above a pointer into the source is a diagnostic.
  for (let at = 1; at < lines.length; at++) {
    const [above, line] = [lines[at - 1] as Line, lines[at] as Line];
    if (line.role !== 'frame' || !SOURCE_POINTER.test(line.text) || isBlank(above)) continue;
    if (isPlain(above)) above.role = 'warning';
  }
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    if (line.role === 'frame' && isPlaceOfNext(lines, at)) line.role = 'heading';
  }
  // When a run failed and no rule can say where, a few rare lines that sound like trouble are taken for its errors.
  if (!hasFailed || lines.some(({ role }) => role === 'failure' || role === 'error')) return;
  const suspects = lines.filter((line) => line.role === 'suspect' && countOf(line) <= MAX_PROMOTED);
  for (const line of suspects.length <= MAX_PROMOTED ? suspects : []) line.role = 'error';
}
