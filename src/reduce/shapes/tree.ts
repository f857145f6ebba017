import { type Line, windowOf } from '../line.ts';
import { inLevels } from '../lists.ts';
import { endOfRun, picksOf, type Shape } from '../plan.ts';

const BRANCH = /^(?:\[INFO\] )?[│| \u00a0]{0,200}(?:[├└]─[─┬]?|[|`+\\]-{1,3}) (?=\S)/;
const TROUBLE = /UNMET (?!OPTIONAL)|\s(?:invalid|extraneous|missing|FAILED|conflict)\b|\[error/;

function depthOf({ text }: Line): number {
  return BRANCH.exec(text)?.[0].length ?? 0;
}

/** Drawn trees of folders or dependencies: level by level from the top, and the way down to any trouble. */
export const tree: Shape = {
  extent: (lines, start) => endOfRun(lines, start, (text) => BRANCH.test(text)),

  plan(lines) {
    // Reporters draw trees of test results too, and a failure in one needs the log's treatment.
    if (lines.some(({ text }) => /[✔✘✗✓]|\[(?:OK|X)\]/.test(windowOf(text)))) return undefined;
    for (const [at, line] of lines.entries()) {
      const depth = depthOf(line);
      line.parent = lines[at - 1];
      while (line.parent && depthOf(line.parent) >= depth) line.parent = line.parent.parent;
    }
    const levels = inLevels(lines, depthOf);
    const troubled = lines.filter(({ text }) => TROUBLE.test(windowOf(text)));
    const picks = [
      ...picksOf('odd', troubled),
      ...picksOf('head', levels[0] ?? []),
      ...picksOf('outline', levels.flat()),
    ];
    return { rule: 'tree', lines, picks };
  },
};
