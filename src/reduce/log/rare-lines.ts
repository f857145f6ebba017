import { isBlank, type Line, windowOf } from '../line.ts';
import { groupsOf, spreadOver } from '../lists.ts';
import { survey } from '../odd-records.ts';
import { MAX_PICKS, type Pick, picksOf } from '../plan.ts';

const WORD = /(?<![\w./@-])[A-Za-z\u00c0-\u1fff]{3,30}(?![\w/@-]|\.\w)|[\u2e80-\ud7ff]{2}/g;
const MAX_KINDS_WEIGHED = 10_000;
const MAX_LINES_SURVEYED = 6000;
const MIN_ROWS = 30;
/** A template or a word that occurs this often or less is rare. */
const FEW = 3;
const MIN_NOVELTY = 0.3;
const MAX_SUSPECTS = 12;
const MAX_EXAMPLES = 3;
const MIN_COMMON_LINES = 10;

/** Templates by the share of their words that hardly occur elsewhere, which sees through names and ids that vary. */
function mostNovel(kinds: readonly (readonly Line[])[]): Line[] {
  const counts = new Map<string, number>();
  const worded = spreadOver(kinds, MAX_KINDS_WEIGHED).map((kind) => {
    const words = windowOf(kind[0]?.text ?? '').match(WORD) ?? [];
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + kind.length);
    return { kind, words };
  });
  return worded
    .filter(({ kind }) => kind.length <= FEW)
    .map(({ kind, words }) => {
      const rare = words.filter((word) => (counts.get(word) ?? 0) <= FEW).length;
      return { kind, novelty: (rare + (words.length === 0 ? 0.4 : 0)) / (words.length + 1) };
    })
    .filter(({ novelty }) => novelty >= MIN_NOVELTY || kinds.length <= 20)
    .sort((a, b) => b.novelty - a.novelty)
    .flatMap(({ kind }) => kind);
}

/** Lines with the same number of words are read as rows, to find the one whose status or figure stands out. */
function oddRows(lines: readonly Line[]): Line[] {
  const rows = lines.map((line) => ({
    line,
    cells: windowOf(line.text)
      .trim()
      .split(/[\s=]+/),
  }));
  return [...groupsOf(rows, ({ cells }) => cells.length).values()]
    .filter((alike) => alike.length >= MIN_ROWS)
    .flatMap((alike) =>
      survey(alike, ({ cells }, visit) => cells.forEach((cell, at) => void visit(at, cell))).odd.slice(0, 8),
    )
    .map(({ item }) => item.line);
}

/** Picks for the lines that belong to no failure or warning: the suspicious, the odd, the rare, and one of each routine. */
export function rarePicks(
  lines: readonly Line[],
  allKinds: Iterable<readonly Line[]>,
  isLoose: (line: Line) => boolean,
): Pick[] {
  const kinds = [...allKinds]
    .map((kind) => kind.filter((line) => isLoose(line) && !isBlank(line)))
    .filter((kind) => kind.length > 0);
  const example = (purse: Pick['purse'], kind: readonly Line[]): Pick[] =>
    kind.length > FEW ? [{ purse, lines: kind.slice(0, 1), alike: kind.length }] : picksOf(purse, kind);
  const bySize = kinds.toSorted((a, b) => a.length - b.length);
  const novel = new Set(mostNovel(kinds));
  const suspects = bySize.filter((kind) => kind[0]?.role === 'suspect').slice(0, MAX_PICKS);
  // Many lines that sound like trouble, in words that are used all over, are most likely the names of tests.
  const isConvincing = (kind: readonly Line[]): boolean =>
    suspects.length <= MAX_SUSPECTS || kind.length > FEW || novel.has(kind[0] as Line);
  const common = bySize
    .filter((kind) => kind.length >= MIN_COMMON_LINES && !kind[0]?.role && /\w{3}/.test(kind[0]?.text ?? ''))
    .slice(-MAX_EXAMPLES)
    .reverse();
  const loose = lines.slice(-MAX_LINES_SURVEYED).filter((line) => isLoose(line) && !isBlank(line));
  const uncommon = bySize.filter((kind) => kind.length > FEW && kind.length < loose.length / 50).slice(0, MAX_EXAMPLES);
  return [
    ...suspects.filter(isConvincing).flatMap((kind) => example('odd', kind)),
    ...picksOf('odd', oddRows(loose)),
    ...picksOf('rare', [...novel]),
    ...uncommon.flatMap((kind) => example('rare', kind)),
    ...common.flatMap((kind) => example('repeats', kind)),
  ];
}
