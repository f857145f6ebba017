import Table from 'cli-table3';

const BORDER_PARTS = ['top', 'bottom'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const NO_BORDERS = Object.fromEntries(
  [...BORDER_PARTS, 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'].map((part) => [part, '']),
);
const FIGURE = /^[-+~$]*[\d,.]+[%×kMB]?$|^-?$/;

/** Plain columns. Those that hold only figures are set to the right. */
export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en-US') : cell)));
  const columns = new Table({
    head: [...head],
    chars: { ...NO_BORDERS, middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
    colAligns: head.map((_name, at) => (cells.every((row) => FIGURE.test(row[at] ?? '')) ? 'right' : 'left')),
  });
  columns.push(...cells);
  return columns.toString().replace(/ +$/gm, '');
}
