import type { Line } from './line.ts';
import { inTurns, spreadOver } from './lists.ts';

const FIGURE = /^[($]?(-?\d+(?:,\d{3})*(?:\.\d+)?)(?:([KkMGT])i?B?|(ns|[µu]s|ms)|[sB%x])?[,;)]?$/;
const UNITS: Record<string, number> = {
  K: 1e3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  ns: 1e-9,
  µs: 1e-6,
  us: 1e-6,
  ms: 1e-3,
};
const SAMPLE_ROWS = 60;
const MIN_FIGURE_SHARE = 0.6;
const MIN_DISTINCT_FIGURES = 3;
const MAX_COLUMNS = 8;
const TOP_ROWS = 30;
const BOTTOM_ROWS = 3;

export type CellReader = (line: Line) => readonly string[];

/** The value of a cell such as `1,024`, `4.5M` or `12ms`; NaN for any other. */
export function figureIn(cell: string | undefined): number {
  const [, digits, size, time] = FIGURE.exec(cell?.trim() ?? '') ?? [];
  return Number(digits?.replaceAll(',', '')) * (UNITS[size ?? time ?? ''] ?? 1);
}

function figureColumns(rows: readonly Line[], cellsOf: CellReader): number[] {
  const sample = spreadOver(rows, SAMPLE_ROWS).map(cellsOf);
  const width = Math.max(0, ...sample.map((cells) => cells.length));
  return Array.from({ length: width }, (_, column) => column)
    .filter((column) => {
      const figures = sample.map((cells) => figureIn(cells[column])).filter(Number.isFinite);
      return figures.length >= sample.length * MIN_FIGURE_SHARE && new Set(figures).size >= MIN_DISTINCT_FIGURES;
    })
    .slice(0, MAX_COLUMNS);
}

/** Keeps the `count` rows with the greatest values, greatest first. */
function leaders(count: number): { rows: Line[]; offer: (row: Line, value: number) => void } {
  const values: number[] = [];
  const rows: Line[] = [];
  const offer = (row: Line, value: number): void => {
    if (Number.isNaN(value) || (values.length === count && value <= (values.at(-1) as number))) return;
    const at = values.findLastIndex((other) => other >= value) + 1;
    values.splice(at, 0, value);
    rows.splice(at, 0, row);
    values.length = rows.length = Math.min(count, rows.length);
  };
  return { rows, offer };
}

/** The rows with the highest figures in each column, and a few with the lowest, every column in turn. */
export function extremeRows(rows: readonly Line[], cellsOf: CellReader): Line[] {
  const columns = figureColumns(rows, cellsOf).map((at) => ({ at, top: leaders(TOP_ROWS), low: leaders(BOTTOM_ROWS) }));
  for (const row of columns.length > 0 ? rows : []) {
    const cells = cellsOf(row);
    for (const { at, top, low } of columns) {
      const figure = figureIn(cells[at]);
      top.offer(row, figure);
      low.offer(row, -figure);
    }
  }
  const lists = [...columns.map(({ top }) => top.rows), ...columns.map(({ low }) => low.rows)];
  return [...new Set(inTurns(lists, Number.POSITIVE_INFINITY))];
}

export function wordCells({ text }: Line): string[] {
  return text
    .slice(0, 500)
    .trim()
    .split(/[\s|│]+/);
}
