import { groupedBy } from '../../core/lists.ts';
import { indentOf, type Line, windowOf } from '../line.ts';
import { templateOf } from '../template.ts';

export type CountOf = (line: Line) => number;

/** How common each line of a log is. */
export interface Census {
  /** The lines by template. */
  kinds: Line[][];
  /** How many lines share a line's template. */
  countOf: CountOf;
  /** How many start and end as it does, whatever lies between: one line for each test, say. */
  familyCountOf: CountOf;
}

function familyOf(line: Line): string {
  const text = windowOf(line.text).trim();
  const [first, last] = [text.slice(0, text.indexOf(' ') + 1), text.slice(text.lastIndexOf(' ') + 1)];
  return `${indentOf(line)} ${templateOf(first)} ${templateOf(last)}`;
}

export function censusOf(lines: readonly Line[]): Census {
  const kinds = [...groupedBy(lines, ({ text }) => templateOf(text)).values()];
  const offset = lines[0]?.number ?? 0;
  const counts = new Uint32Array((lines.at(-1)?.number ?? 0) - offset + 1);
  for (const kind of kinds) for (const { number } of kind) counts[number - offset] = kind.length;
  let families: Map<string, Line[][]> | undefined;
  return {
    kinds,
    countOf: ({ number }) => counts[number - offset] ?? 1,
    familyCountOf(line) {
      families ??= groupedBy(kinds, ([first]) => familyOf(first as Line));
      return families.get(familyOf(line))?.length ?? 1;
    },
  };
}
