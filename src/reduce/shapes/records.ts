import { countedForModel } from '../../core/figures.ts';
import { groupedBy } from '../../core/lists.ts';
import { type Line, windowOf } from '../line.ts';
import { shareOf, smallestFirst } from '../lists.ts';
import { type FieldReader, survey, talliesInWords } from '../odd-records.ts';
import { endOfRun, type Pick, type Plan, picksOf, type Shape } from '../plan.ts';
import { templateOf } from '../template.ts';
import { readJsonFields } from './json-scan.ts';

const DELIMITERS = ['\t', '|', '│', ',', ';'];
const RULER = /^[-+=|: ─┼├┤]+$/;
const FIRST_ROWS = 4;
const RECORD_WIDTH_CHARS = 700;
const MAX_COLUMNS = 200;
const MAX_ROW_CHARS = 5000;
const TROUBLE_LEVEL = /"(?:level|severity|levelname)": ?(?:[456]0|"(?:warn|err|fatal|crit|panic))/i;
const MESSAGE = /"(?:msg|message|event)": ?"([^"]{0,200})/;
const MAX_KINDS_OF_TROUBLE = 30;
const TOTAL_ROW = /^\W{0,3}(?:total|all files|sum)\b/i;

function planRecords(rule: string, lines: readonly Line[], rows: readonly Line[], read: FieldReader<Line>): Plan {
  const { odd, tallies } = survey(rows, read);
  return {
    rule,
    lines,
    picks: [
      ...picksOf(
        'totals',
        rows.filter(({ text }) => TOTAL_ROW.test(text)),
      ),
      ...picksOf(
        'odd',
        odd.map(({ item }) => item),
        RECORD_WIDTH_CHARS,
      ),
      ...picksOf('head', lines.slice(0, lines.length - rows.length + FIRST_ROWS).slice(0, 2 * FIRST_ROWS)),
      ...picksOf('tail', lines.slice(-2).reverse()),
    ],
    remark: () => `${countedForModel(rows.length, 'row')}${talliesInWords(tallies)}`,
  };
}

function isJsonLine(text: string): boolean {
  return text.startsWith('{"') && text.trimEnd().endsWith('}');
}

/** One record for every message that is logged as trouble, rarest first. */
function troublePicks(lines: readonly Line[]): Pick[] {
  const troubled = lines.filter(({ text }) => TROUBLE_LEVEL.test(windowOf(text)));
  const kinds = groupedBy(troubled, ({ text }) => templateOf(MESSAGE.exec(text)?.[1] ?? ''));
  return smallestFirst(kinds.values())
    .slice(0, MAX_KINDS_OF_TROUBLE)
    .map((kind) => ({
      purse: 'warnings',
      lines: kind.slice(0, 1),
      width: RECORD_WIDTH_CHARS,
      alike: kind.length > 2 ? kind.length : undefined,
    }));
}

export const jsonLines: Shape = {
  extent(lines, start) {
    const end = endOfRun(lines, start, isJsonLine);
    return end - start > 2 ? end : start;
  },
  plan(lines) {
    const plan = planRecords('json-lines', lines, lines, ({ text }, visit) => readJsonFields(text, visit));
    return { ...plan, picks: [...troublePicks(lines), ...plan.picks] };
  },
};

function cellsOf(text: string, delimiter: string): string[] {
  const cells = text.slice(0, MAX_ROW_CHARS).split(delimiter, MAX_COLUMNS);
  if (delimiter !== ',' || !text.includes('"')) return cells;
  const joined: string[] = [];
  let isOpen = false;
  for (const cell of cells) {
    joined.push(isOpen ? `${joined.pop()},${cell}` : cell);
    if (cell.split('"').length % 2 === 0) isOpen = !isOpen;
  }
  return joined;
}

/** The mark that splits a line and its third follower into the same three or more cells. */
function delimiterAt(lines: readonly Line[], start: number): string | undefined {
  const first = lines[start]?.text ?? '';
  const later = lines[start + 3]?.text ?? '';
  return DELIMITERS.find((mark) => {
    if (!first.includes(mark) || !later.includes(mark) || (mark === ',' && first.includes(', '))) return false;
    const { length } = cellsOf(first, mark);
    return length >= 3 && length === cellsOf(later, mark).length;
  });
}

export const table: Shape = {
  extent(lines, start) {
    const delimiter = delimiterAt(lines, start);
    return delimiter ? endOfRun(lines, start, (text) => text.includes(delimiter) || RULER.test(text)) : start;
  },

  plan(lines) {
    const delimiter = delimiterAt(lines, 0) ?? '';
    const [header = [], second = []] = [lines[0], lines[2]].map((line) =>
      cellsOf(line?.text ?? '', delimiter).map((cell) => cell.trim()),
    );
    const isRegular = shareOf(lines, ({ text }) => cellsOf(text, delimiter).length === header.length) >= 0.8;
    const isCode = shareOf(lines, ({ text }) => /^\s+\S.*[,;{(]$/.test(text.slice(0, 300))) > 0.5;
    const isTestRun = shareOf(lines, ({ text }) => /^(?:ok|FAIL|\?)\s|\| (?:PASS|FAIL) \|/.test(text)) > 0.3;
    if (!isRegular || isCode || isTestRun) return undefined;
    const hasHeader = header.every((cell, at) => !/^-?\d/.test(cell) && (cell === '' || cell !== second[at]));
    const rows = lines.slice(Number(hasHeader)).filter(({ text }) => !RULER.test(text));
    return planRecords('table', lines, rows, ({ text }, visit) => {
      const cells = cellsOf(text, delimiter);
      if (cells.length !== header.length) visit('cells', String(cells.length));
      else
        for (const [at, cell] of cells.entries()) visit((hasHeader && header[at]) || `column ${at + 1}`, cell.trim());
    });
  },
};
