import { countedForModel } from '../../core/figures.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { type Line, windowOf } from '../line.ts';
import { indexOfPaths } from '../path-index.ts';
import { type IsShown, MAX_PICKS, type Pick } from '../plan.ts';
import type { Block } from './blocks.ts';

/** Such as `a.c:3:7`, `a.ts(3,7)` and `A.java:[3,7]`. */
const PLACE = /(?:^|[\s[])((?:[A-Za-z]:)?[^\s:[]{1,300}\.\w{1,6})(?::\[?|\()\d[\d,:]*/;
const COMPILER_ERROR = /^(?:\[ERROR\] |error\b|e: )|\d\)?(?:: | - | {2,})(?:fatal )?error\b/;
const PLACE_UNDER_A_HEADING = /^\s*\d+:\d+/;

/** A compiler gives the place in an error's first line, in a heading above it, or in a pointer beneath it. */
function placeOf({ header, heading, body: [pointer] }: Block): { path: string; error: string; lines: Line[] } | [] {
  const text = windowOf(header.text);
  if (!COMPILER_ERROR.test(text)) return [];
  const lines = pointer?.text.includes('--> ') ? [header, pointer] : [header];
  const placed = lines[1]?.text ?? (PLACE_UNDER_A_HEADING.test(text) ? `${heading?.text}:0` : text);
  const [place, path] = PLACE.exec(windowOf(placed)) ?? [];
  return path ? { path, error: place + header.text, lines } : [];
}

/** Names every file that has errors, with its count, and offers its first. An error that a closing list repeats counts once. */
export function planErrorFiles(failures: readonly Block[]): {
  picks: Pick[];
  remark: (isShown: IsShown, roomChars: number) => string | undefined;
} {
  const placed = failures.flatMap(placeOf);
  const files = [...groupedBy(placed, ({ path }) => path)].map(([path, errors]) => ({
    path,
    first: errors[0]?.lines ?? [],
    count: new Set(errors.map(({ error }) => error)).size,
  }));
  const errors = total(files, ({ count }) => count);
  const totals = `${countedForModel(errors, 'error')} in ${countedForModel(files.length, 'file')}`;
  return {
    picks: files.slice(0, MAX_PICKS).map(({ first }) => ({ purpose: 'names', lines: first })),
    remark: (isShown, roomChars) =>
      placed.every(({ lines }) => lines.some(isShown))
        ? undefined
        : `${totals}: ${indexOfPaths([files], roomChars)[0]}`,
  };
}
