import { extremeRows, figureIn, wordCells } from '../extremes.ts';
import { isBlank, type Line } from '../line.ts';
import type { Pick } from '../plan.ts';
import { isTimestamped } from './blocks.ts';

const COLUMN_GAP = /\S(?: {2,}|\t| ?[|│] ?)\S/;
const PERCENTAGE = /\d(?:\.\d+)?%|\| +\d+(?:\.\d+)? /g;
const MIN_ROWS = 3;
const MAX_TABLES = 3;
const MAX_ROW_CHARS = 300;
const REACH_LINES = 3000;
const HEADER_LINES = 3;

function isRow(line: Line): boolean {
  const { text } = line;
  if (text.length > MAX_ROW_CHARS || !COLUMN_GAP.test(text) || isTimestamped(line)) return false;
  return wordCells(line).some((cell) => Number.isFinite(figureIn(cell)));
}

/** A row that is at 100% throughout has nothing to report. */
function isComplete({ text }: Line): boolean {
  const found = text.match(PERCENTAGE);
  return found !== null && /\b100\b/.test(text) && found.every((each) => /^0%|100 $/.test(each));
}

/** The last tables of figures in a run, such as coverage, timings and sizes: they are there because they were asked for. */
export function reportPicks(all: readonly Line[], isLoose: (line: Line) => boolean): Pick[] {
  const lines = all.slice(-REACH_LINES);
  const tables: { header: Line[]; rows: Line[] }[] = [];
  for (let at = 0; at < lines.length; at++) {
    const start = at;
    while (lines[at] && isLoose(lines[at] as Line) && isRow(lines[at] as Line)) at++;
    if (at - start < MIN_ROWS) continue;
    const above = lines.slice(Math.max(0, start - HEADER_LINES), start);
    const header = above.filter((line) => isLoose(line) && !line.role && !isBlank(line)).slice(-1);
    tables.push({ header, rows: lines.slice(start, at) });
  }
  return tables
    .slice(-MAX_TABLES)
    .reverse()
    .flatMap(({ header, rows }) => {
      const open = rows.filter((row) => !isComplete(row));
      const ordered = new Set([...rows.slice(0, 1), ...extremeRows(open, wordCells), ...open]);
      return [...ordered].map((row): Pick => ({ purpose: 'report', lines: [...header, row] }));
    });
}
