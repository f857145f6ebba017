import { countOf, indentOf, isBlank, isPlain, type Line } from '../line.ts';
import { opensBlock } from './blocks.ts';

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
export function inferRoles(lines: readonly Line[], hasFailed: boolean): void {
  // Whatever stands above a pointer into the source is a diagnostic.
  lines.forEach(({ role, text }, at) => {
    const above = role === 'frame' && SOURCE_POINTER.test(text) && lines[at - 1];
    if (above && isPlain(above) && !isBlank(above)) above.role = 'warning';
  });
  lines.forEach((line, at) => {
    if (line.role === 'frame' && isPlaceOfNext(lines, at)) line.role = 'heading';
  });
  // When a run failed and no rule can say where, a few rare lines that sound like trouble are taken for its errors.
  if (!hasFailed || lines.some(({ role }) => role === 'failure' || role === 'error')) return;
  const suspects = lines.filter((line) => line.role === 'suspect' && countOf(line) <= MAX_PROMOTED);
  for (const line of suspects.length <= MAX_PROMOTED ? suspects : []) line.role = 'error';
}
