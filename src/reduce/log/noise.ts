import { groupedBy } from '../../core/lists.ts';
import { isBlank, isFrame, type Line, windowOf } from '../line.ts';
import { templateOf } from '../template.ts';
import { partsOf } from './block-parts.ts';
import { type Block, isTimestamped } from './blocks.ts';

const MIN_CHATTER_LINES = 10;
const MIN_SIGNS_OF_A_RUN = 10;
const ROUTINE_LEVEL = /\b(?:INFO|DEBUG|TRACE|info|debug)\b/;
const TAG = /^\s{0,20}\[[a-z]{1,30}\]/;
const SENTENCE = /[a-z]{2} [a-z]{2}/;

export function isRoutine({ role }: Line): boolean {
  return role === 'passed' || role === 'noise';
}

/**
 * The lines of a log that nobody asked for. Lines that merely look alike may be the very data that was wanted,
 * so they count only as chatter amid a test run or a build, or as the routine records of a log that holds a failure.
 */
export function noiseIn(lines: readonly Line[], failures: readonly Block[], isLoose: (line: Line) => boolean): Line[] {
  const routine = lines.filter(isRoutine);
  const isRun = routine.length >= MIN_SIGNS_OF_A_RUN;
  const isChatter = (line: Line): boolean =>
    isTimestamped(line)
      ? failures.length > 0 && ROUTINE_LEVEL.test(windowOf(line.text))
      : isRun && SENTENCE.test(windowOf(line.text));
  const loose = lines.filter((line) => isLoose(line) && !line.role && !isBlank(line));
  const kinds = groupedBy(loose, ({ text }) => templateOf(text.replace(TAG, '')));
  const chatter = [...kinds.values()].flatMap((kind) =>
    kind.length >= MIN_CHATTER_LINES && isChatter(kind[0] as Line) ? kind.slice(1) : [],
  );
  const strayFrames = isRun ? lines.filter((line) => isLoose(line) && isFrame(line)) : [];
  return [...routine, ...chatter, ...strayFrames, ...failures.flatMap((block) => partsOf(block).noise)];
}

/** Adds the blank lines beside noise, and the titles of groups of which nothing else is left. */
export function withSurroundings(noise: readonly Line[], lines: readonly Line[]): Set<Line> {
  const hidden = new Set(noise);
  for (const [at, line] of lines.entries()) {
    const next = lines[at + 1];
    const isTitle =
      !line.role &&
      next?.role === 'passed' &&
      /^\s/.test(next.text) &&
      line.text.length < 80 &&
      isBlank(lines[at - 1] ?? line);
    if (isTitle || (isBlank(line) && hidden.has(lines[at - 1] as Line))) hidden.add(line);
  }
  return hidden;
}
