import { groupedBy } from '../../core/lists.ts';
import { indentOf, isBlank, isPlain, type Line, windowOf } from '../line.ts';

/** A word or a sign in any script, unless it is part of a path or an identifier. */
const WORD = /(?<![\w/@-]|\w\.)[A-Za-z\u00c0-\u1fff\u2190-\uffff]{1,30}(?![\w/@-]|\.\w)/g;
const VERDICT = /^ *\S{2,20} /;
const ENDS_IN_A_WORD = /[^ -@[-`]$/;
const MAX_LINES_COMPARED = 10_000;
const MIN_ALIKE = 20;
/** A word is usual if this share of the lines hold it, from its first use to its last. */
const USUAL_SHARE = 0.4;
/** Lines that go in pairs, such as a step's start and its end, are about as many as each other. */
const OUTNUMBERING = 1.3;
const MAX_EXTRA_WORDS = 3;

/** The lines that hold the same usual words. */
interface Shape {
  words: string[];
  alike: Line[];
}

function shapesIn(lines: readonly Line[]): Shape[] {
  const worded = lines.map((line, at) => ({ line, at, words: [...new Set(windowOf(line.text).match(WORD))] }));
  const everyUse = worded.flatMap(({ at, words }) => words.map((word) => ({ word, at })));
  const uses = groupedBy(everyUse, ({ word }) => word);
  const isUsual = (word: string): boolean => {
    const all = uses.get(word) ?? [];
    return all.length >= Math.max(MIN_ALIKE, USUAL_SHARE * ((all.at(-1)?.at ?? 0) - (all[0]?.at ?? 0)));
  };
  return [...groupedBy(worded, ({ words }) => words.filter(isUsual).join(' '))].flatMap(([words, alike]) =>
    words ? { words: words.split(' '), alike: alike.map(({ line }) => line) } : [],
  );
}

/** Whether one shape has clearly more lines than another, in the same part of the log. */
function outnumbers({ alike: more }: Shape, { alike: fewer }: Shape): boolean {
  const reaches = (a: Line[], b: Line[]): boolean => (a.at(-1)?.number ?? 0) + 2 >= (b[0]?.number ?? 0);
  return more.length > fewer.length * OUTNUMBERING && reaches(more, fewer) && reaches(fewer, more);
}

function lacksOneWord({ words }: Shape, usual: Shape): boolean {
  return usual.words.length > 1 && usual.words.filter((word) => !words.includes(word)).length === 1;
}

/** Whether a line stands where another verdict would, in a list of lines like `usual`. */
function isSibling(line: Line, usual: Line, titles: ReadonlySet<Line | undefined>): boolean {
  const [own, other] = [windowOf(line.text), windowOf(usual.text)];
  // Verdicts may be lined up by their ends.
  if (indentOf(line) !== indentOf(usual))
    return VERDICT.exec(own)?.[0].length === (VERDICT.exec(other)?.[0].length ?? 0);
  if (usual.role === 'passed') return !titles.has(line) && !own.endsWith(':');
  return Math.abs(own.split(/\s+/).length - other.split(/\s+/).length) <= MAX_EXTRA_WORDS;
}

/**
 * Among lines of one shape, those that differ: they lack one word that the rest have, or stand beside such lines and
 * are not of them. This needs no word for failure, so it holds in any language.
 */
export function differingLines(all: readonly Line[]): Line[] {
  const lines = all.slice(-MAX_LINES_COMPARED).filter((line) => !isBlank(line));
  const passed = lines.filter(({ role }) => role === 'passed');
  const shapes = shapesIn(lines.filter(({ role }) => role !== 'passed'));
  const common = shapes.filter(({ alike }) => alike.length >= Math.max(MIN_ALIKE, passed.length / OUTNUMBERING));
  const leading = common.filter((shape) => !common.some((other) => outnumbers(other, shape)));
  const usual = new Set([...passed, ...leading.flatMap(({ alike }) => alike.filter(isPlain))]);
  const titles = new Set(passed.flatMap(({ parent }) => [parent, parent?.parent]));
  const found = new Set(
    shapes
      .filter((shape) => leading.some((other) => outnumbers(other, shape) && lacksOneWord(shape, other)))
      .flatMap(({ alike }) => alike)
      // A line of progress may end in a verdict that its rule does not know.
      .filter((line) => isPlain(line) || (line.role === 'noise' && ENDS_IN_A_WORD.test(line.text))),
  );
  for (const ordered of [lines, lines.toReversed()]) {
    let nearest: Line | undefined;
    for (const line of ordered) {
      if (usual.has(line)) nearest = line;
      else if (nearest && isPlain(line) && isSibling(line, nearest, titles)) found.add(line);
      else nearest = undefined;
    }
  }
  return lines.filter((line) => found.has(line));
}
