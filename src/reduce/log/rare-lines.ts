import { groupedBy } from '../../core/lists.ts';
import { isBlank, type Line, windowOf } from '../line.ts';
import { bothEnds, smallestFirst, spreadOver } from '../lists.ts';
import { survey } from '../odd-records.ts';
import { MAX_PICKS, type Pick, type Purpose, picksOf, tallyOf } from '../plan.ts';
import { gistOf } from '../template.ts';
import type { Log } from './read-log.ts';

const WORD = /(?<![\w./@-])[A-Za-z\u00c0-\u1fff]{3,30}(?![\w/@-]|\.\w)|[\u2e80-\ud7ff]{2}/g;
const BETWEEN_CELLS = /[\s=]+/;
const MAX_KINDS_WEIGHED = 10_000;
const MAX_LINES_SURVEYED = 6000;
const MIN_ROWS = 30;
/** A template or a word that occurs this often or less is rare. */
const FEW = 3;
const MIN_NOVELTY = 0.3;
const MAX_NOVEL_LINES = 60;
const MIN_EXAMPLE_CHARS = 20;
export const RECORD_NAME = /^[\s"<-]{0,24}(?:name|id|title)"?\s{0,24}[:=>]/i;
const RECORD_REACH_LINES = 40;
const MAX_NAMED = 8;
const MAX_SUSPECTS = 12;
const MAX_EXAMPLES = 3;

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
  const rows = lines.map((line) => ({ line, cells: windowOf(line.text).trim().split(BETWEEN_CELLS) }));
  return [...groupedBy(rows, ({ cells }) => cells.length).values()]
    .filter((alike) => alike.length >= MIN_ROWS)
    .map((alike) => survey(alike, ({ cells }, visit) => cells.forEach((cell, at) => void visit(at, cell))))
    .flatMap(({ odd }) => odd.slice(0, 8).map(({ item }) => item.line));
}

/** In output of one record over several lines, such as YAML, an odd line is of use only with its record's name. */
function withRecordNames(found: readonly Line[], lines: readonly Line[]): Pick[] {
  return found.slice(0, MAX_NAMED).flatMap((line) => {
    const at = lines.indexOf(line);
    const name = lines.slice(Math.max(0, at - RECORD_REACH_LINES), at).findLast(({ text }) => RECORD_NAME.test(text));
    return name ? { purpose: 'context', lines: [name, line] } : [];
  });
}

function exampleOf(purpose: Purpose, kind: readonly Line[]): Pick[] {
  return kind.length <= FEW
    ? picksOf(purpose, kind)
    : [{ purpose, lines: kind.slice(0, 1), tally: tallyOf(kind, gistOf) }];
}

function isWorthAnExample([first]: readonly Line[]): boolean {
  return first !== undefined && !first.role && first.text.trim().length >= MIN_EXAMPLE_CHARS;
}

/** Picks for the lines that belong to no failure or warning: the suspicious, the odd, the rare, and one of each routine. */
export function rarePicks({ lines, kinds: allKinds }: Log, isLoose: (line: Line) => boolean): Pick[] {
  const isWanted = (line: Line): boolean => isLoose(line) && !isBlank(line);
  const kinds = smallestFirst(allKinds.map((kind) => kind.filter(isWanted)).filter((kind) => kind.length > 0));
  const loose = lines.slice(-MAX_LINES_SURVEYED).filter(isWanted);
  const novel = new Set(mostNovel(kinds));
  // Where every other line is novel, as in a manual, novelty singles nothing out.
  const rare = [...novel].slice(0, novel.size > MAX_NOVEL_LINES && novel.size > lines.length / 5 ? FEW : MAX_PICKS);
  const suspects = kinds.filter((kind) => kind[0]?.role === 'suspect').slice(0, MAX_PICKS);
  // Many lines that sound like trouble, in words that are used all over, are most likely the names of tests.
  const isConvincing = (kind: readonly Line[]): boolean =>
    suspects.length <= MAX_SUSPECTS || kind.length > FEW || novel.has(kind[0] as Line);
  // With no failure to explain a run, its commonest lines say what it did.
  const most = lines.some(({ role }) => role === 'failure' || role === 'error') ? loose.length / 50 : lines.length;
  const routines = kinds.filter((kind) => kind.length > FEW && kind.length <= most && isWorthAnExample(kind));
  const odd = [
    ...suspects.filter(isConvincing).flatMap((kind) => exampleOf('odd', kind)),
    ...picksOf('odd', oddRows(loose)),
  ];
  return [
    ...odd,
    ...picksOf('rare', rare),
    ...withRecordNames([...odd.flatMap((pick) => pick.lines), ...rare], lines),
    ...bothEnds(routines, MAX_EXAMPLES, MAX_EXAMPLES).flatMap((kind) => exampleOf('rare', kind)),
  ];
}
