import stringWidth from 'string-width';
import { plainText } from '../core/terminal-text.ts';

const FIGURE = /^[-+~$]*[\d,.]+[%×kMB]?$|^-?$/;

/** A row is as many lines high as its tallest cell. */
function linesOfRow(row: readonly string[]): string[][] {
  const cells = row.map((cell) => plainText(cell).split('\n'));
  const height = Math.max(...cells.map((lines) => lines.length));
  return Array.from({ length: height }, (_, at) => cells.map((lines) => lines[at] ?? ''));
}

/** Plain columns. Those that hold only figures are set to the right. */
export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en-US') : cell)));
  const isFigures = head.map((_name, at) => cells.every((row) => FIGURE.test(row[at] ?? '')));
  const lines = [head, ...cells].flatMap(linesOfRow);
  const widths: number[] = [];
  for (const line of lines) {
    for (const [at, text] of line.entries()) widths[at] = Math.max(widths[at] ?? 1, stringWidth(text));
  }
  const padded = (text: string, at: number): string => {
    const padding = ' '.repeat((widths[at] ?? 0) - stringWidth(text));
    return isFigures[at] ? padding + text : text + padding;
  };
  return lines.map((line) => line.map(padded).join('  ').trimEnd()).join('\n');
}
