import { groupedBy } from '../../core/lists.ts';
import { indentOf, isBlank, isPlain, type Line, windowOf } from '../line.ts';

/** A word or a sign in any script, unless it is part of a path or an identifier. */
const WORD = /(?<![\w/@-]|\w\.)[A-Za-z\u00c0-\u1fff\u2190-\uffff]{1,30}(?![\w/@-]|\.\w)/g;
const VERDICT = /^ *\S{2,20} /;
const MAX_LINES_COMPARED = 10_000;
const MIN_ALIKE = 20;
/** A word is usual if this share of the lines hold it, from its first use to its last. */
const USUAL_SHARE = 0.4;
const MAX_EXTRA_WORDS = 3;

/** The lines by the usual words that they hold, which is their shape. */
function byUsualWords(lines: readonly Line[]): { words: string[]; alike: Line[] }[] {
  const wordsOf = lines.map(({ text }) => [...new Set(windowOf(text).match(WORD))]);
  const uses = new Map<string, number[]>();
  for (const [at, words] of wordsOf.entries())
    for (const word of words) uses.get(word)?.push(at) ?? uses.set(word, [at]);
  const isUsual = (word: string): boolean => {
    const places = uses.get(word) ?? [];
    return places.length >= Math.max(MIN_ALIKE, USUAL_SHARE * ((places.at(-1) ?? 0) - (places[0] ?? 0)));
  };
  let at = 0;
  const shapes = groupedBy(lines, () => wordsOf[at++]?.filter(isUsual).join(' '));
  return [...shapes].flatMap(([words, alike]) => (words ? { words: words.split(' '), alike } : []));
}

/** Whether a line stands where another verdict would, in a list of lines like `usual`. */
function isSibling(line: Line, usual: Line, titles: ReadonlySet<Line | undefined>): boolean {
  const [own, other] = [line, usual].map(({ text }) => windowOf(text)) as [string, string];
  // Verdicts may be lined up by their ends.
  if (indentOf(line) !== indentOf(usual))
    return VERDICT.exec(own)?.[0].length === (VERDICT.exec(other)?.[0].length ?? 0);
  const extraWords = Math.abs(own.split(/\s+/).length - other.split(/\s+/).length);
  return usual.role === 'passed' ? !titles.has(line) && !own.endsWith(':') : extraWords <= MAX_EXTRA_WORDS;
}

/**
 * Among lines of one shape, those that differ: they lack a word that the rest have, or stand among passing lines and
 * are not. It needs no word for failure, so it holds in any language.
 */
export function differingLines(all: readonly Line[], isUnclaimed: (line: Line) => boolean): Line[] {
  const lines = all.slice(-MAX_LINES_COMPARED).filter((line) => !isBlank(line));
  const passed = lines.filter(({ role }) => role === 'passed');
  const shapes = byUsualWords(lines);
  const common = shapes.filter(({ alike }) => alike.length >= Math.max(MIN_ALIKE, passed.length * 0.9));
  const lacksWord = ({ words, alike }: (typeof shapes)[number]): boolean =>
    common.some(
      (other) =>
        other.alike.length > alike.length * 1.3 &&
        other.words.length - words.length === 1 &&
        words.every((word) => other.words.includes(word)),
    );
  const lacking = shapes.filter(lacksWord).flatMap(({ alike }) => alike);
  const usual = new Set([
    ...passed,
    ...common.flatMap((shape) => (lacksWord(shape) ? [] : shape.alike.filter(isPlain))),
  ]);
  const titles = new Set(passed.flatMap(({ parent }) => [parent, parent?.parent]));
  // A line of progress may end in a verdict that its rule does not know.
  const found = new Set(
    lacking.filter((line) => isPlain(line) || (line.role === 'noise' && /[^ -@[-`]$/.test(line.text))),
  );
  for (const ordered of [lines, lines.toReversed()]) {
    let nearest: Line | undefined;
    for (const line of ordered) {
      if (usual.has(line)) nearest = line;
      else if (nearest && isPlain(line) && isSibling(line, nearest, titles)) found.add(line);
      else nearest = undefined;
    }
  }
  return lines.filter((line) => found.has(line) && isUnclaimed(line));
}
