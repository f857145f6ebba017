import { countedForModel } from '../../core/figures.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { type CellReader, extremeRows, figureIn, wordCells } from '../extremes.ts';
import { type Line, windowOf } from '../line.ts';
import { shareOf, smallestFirst, spreadOver } from '../lists.ts';
import { isLogRecord } from '../log/read-log.ts';
import { type FieldReader, survey, talliesInWords } from '../odd-records.ts';
import { endOfRun, type Hints, type Pick, type Plan, picksOf, type Shape, tallyOf, unbroken } from '../plan.ts';
import { gistOf, templateOf } from '../template.ts';
import { readJsonFields } from './json-scan.ts';

const DELIMITERS = ['\t', '|', '│', ',', ';'];
/** A comma between quotes is part of its cell. */
const CSV_CELL = /(?<=^|,)(?:"[^"]*"?|[^",])*/g;
const RULER = /^[-+=|: ─┼├┤┌┬┐└┴┘]+$/;
const FIRST_ROWS = 4;
const MAX_HEADER_LINES = 4;
const MAX_LEADING_CELLS = 8;
const SAMPLE_ROWS = 60;
const RECORD_WIDTH_CHARS = 700;
const MAX_COLUMNS = 200;
const MAX_ROW_CHARS = 5000;
const TROUBLE_LEVEL = /"(?:level|severity|levelname)": ?(?:[456]0|"(?:warn|err|fatal|crit|panic))/i;
const LEVEL = /"(?:level|severity|levelname)":/;
const MESSAGE = /"(?:msg|message|event)": ?"([^"]{0,200})/;
const MAX_KINDS_OF_TROUBLE = 30;
const TOTAL_ROW = /^\W{0,3}(?:total|all files|sum)\b/i;

/** Tells a row's name, if one column names the rows: it is text, and nearly every row has its own. */
function nameReader(rows: readonly Line[], cellsOf: CellReader): ((row: Line) => string) | undefined {
  const sample = spreadOver(rows, SAMPLE_ROWS).map(cellsOf);
  const column = sample[0]?.findIndex((_, at) => {
    const names = sample.map((cells) => cells[at] ?? '').filter((name) => /\p{L}{2}/u.test(name));
    return new Set(names).size >= sample.length * 0.9;
  });
  return column === undefined || column < 0 ? undefined : (row) => cellsOf(row)[column] ?? '';
}

/** Gaps give the names of the lines that they hide, if all the names fit in `roomChars`. */
export function namedGaps(names: ReadonlyMap<Line, string>, roomChars: number): Partial<Plan> {
  const labelChars = total([...names.values()], (name) => name.length + 2);
  if (labelChars === 0 || labelChars > roomChars) return {};
  return { labelChars, labelGaps: (gaps) => gaps.map((gap) => gap.flatMap((row) => names.get(row) || []).join(', ')) };
}

interface Records {
  rule: string;
  lines: readonly Line[];
  rows: readonly Line[];
  cellsOf: CellReader;
  readFields: FieldReader<Line>;
}

function planRecords({ rule, lines, rows, cellsOf, readFields }: Records, { maxChars }: Hints): Plan {
  const { odd, tallies } = survey(rows, readFields);
  const oddRows = odd.map(({ item }) => item);
  const nameOf = rows.length < maxChars / 8 ? nameReader(rows, cellsOf) : undefined;
  const header = lines.slice(0, Math.min(lines.indexOf(rows[0] as Line), MAX_HEADER_LINES));
  const place = lines[0]?.number === 1 ? '' : ` from line ${rows[0]?.number}`;
  return {
    rule,
    lines,
    picks: [
      ...picksOf('totals', [...header, ...rows.filter(({ text }) => TOTAL_ROW.test(text))]),
      ...picksOf('odd', oddRows, RECORD_WIDTH_CHARS),
      ...picksOf('head', rows.slice(0, FIRST_ROWS)),
      ...picksOf('ending', lines.slice(-2).reverse()),
      ...picksOf('extremes', extremeRows(rows, cellsOf), RECORD_WIDTH_CHARS),
      ...unbroken(picksOf('body', lines, RECORD_WIDTH_CHARS)),
    ],
    remarks: () => [`${countedForModel(rows.length, 'row')}${place}${talliesInWords(tallies)}`],
    ...namedGaps(new Map(nameOf ? rows.map((row) => [row, nameOf(row)]) : []), maxChars / 2),
  };
}

/** Plans lines whose columns are set apart by spaces, if that is what they are. Which of them are rows is a guess, so they get no count. */
export function planAlignedRows(lines: readonly Line[], hints: Hints): Plan | undefined {
  const hasFigure = (line: Line): boolean =>
    wordCells(line)
      .slice(0, MAX_LEADING_CELLS)
      .some((cell) => Number.isFinite(figureIn(cell)));
  if (shareOf(lines, hasFigure) < 0.8) return undefined;
  const readFields: FieldReader<Line> = (line, visit) => wordCells(line).forEach((cell, at) => void visit(at, cell));
  const rows = lines.slice(lines.findIndex(hasFigure));
  return { ...planRecords({ rule: 'table', lines, rows, cellsOf: wordCells, readFields }, hints), remarks: undefined };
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
    .map((kind) => {
      const tally = kind.length > 2 ? tallyOf(kind, gistOf) : undefined;
      return { purpose: 'warnings', lines: kind.slice(0, 1), width: RECORD_WIDTH_CHARS, tally };
    });
}

/** A server's log, of one JSON record to a line. Other records in JSON are an answer, and become rows. */
export const jsonLog: Shape = {
  extent(lines, start) {
    const end = endOfRun(lines, start, isJsonLine);
    return end - start > 2 ? end : start;
  },
  plan(lines, hints) {
    if (shareOf(lines, ({ text }) => LEVEL.test(windowOf(text))) <= 0.8) return undefined;
    const readFields: FieldReader<Line> = ({ text }, visit) => readJsonFields(text, visit);
    const plan = planRecords({ rule: 'json-lines', lines, rows: lines, cellsOf: () => [], readFields }, hints);
    return { ...plan, picks: [...troublePicks(lines), ...plan.picks.filter(({ purpose }) => purpose !== 'body')] };
  },
};

function cellsIn(text: string, delimiter: string): string[] {
  const row = text.slice(0, MAX_ROW_CHARS);
  const quoted = delimiter === ',' && row.includes('"') ? row.match(CSV_CELL) : null;
  return quoted?.slice(0, MAX_COLUMNS) ?? row.split(delimiter, MAX_COLUMNS);
}

/** The mark that splits a line and its third follower into the same three or more cells. */
function delimiterAt(lines: readonly Line[], start: number): string | undefined {
  const first = lines[start]?.text ?? '';
  const later = lines[start + 3]?.text ?? '';
  return DELIMITERS.find((mark) => {
    if (!first.includes(mark) || !later.includes(mark) || (mark === ',' && first.includes(', '))) return false;
    const { length } = cellsIn(first, mark);
    return length >= 3 && length === cellsIn(later, mark).length;
  });
}

export const table: Shape = {
  extent(lines, start) {
    const delimiter = delimiterAt(lines, start);
    return delimiter ? endOfRun(lines, start, (text) => text.includes(delimiter) || RULER.test(text)) : start;
  },

  plan(lines, hints) {
    const delimiter = delimiterAt(lines, 0) ?? '';
    const cellsOf = (line?: Line): string[] => cellsIn(line?.text ?? '', delimiter).map((cell) => cell.trim());
    const [header, second] = [cellsOf(lines[0]), cellsOf(lines[2])];
    const isRegular = shareOf(lines, (line) => cellsOf(line).length === header.length) >= 0.8;
    const isCode = shareOf(lines, ({ text }) => /^\s+\S.*[,;{(]$/.test(text.slice(0, 300))) > 0.5;
    const isTestRun = shareOf(lines, ({ text }) => /^(?:ok|FAIL|\?)\s|\| (?:PASS|FAIL) \|/.test(text)) > 0.3;
    if (!isRegular || isCode || isTestRun || shareOf(lines, isLogRecord) > 0.5) return undefined;
    const hasHeader = header.every((cell, at) => !/^-?\d/.test(cell) && (cell === '' || cell !== second[at]));
    const rows = lines.slice(Number(hasHeader)).filter(({ text }) => !RULER.test(text));
    const readFields: FieldReader<Line> = (line, visit) => {
      const cells = cellsOf(line);
      if (cells.length !== header.length) visit('cells', String(cells.length));
      else for (const [at, cell] of cells.entries()) visit((hasHeader && header[at]) || `column ${at + 1}`, cell);
    };
    return planRecords({ rule: 'table', lines, rows, cellsOf, readFields }, hints);
  },
};
