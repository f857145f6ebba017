import { indentOf, isBlank, type Line } from './line.ts';
import { templateOf } from './template.ts';

/** Such as `==> a.log <==`, `--- web1 ---`, `## Install` and `TASK [copy] ****`. */
const BANNER_START = /^(?:(?:={2,}>?|-{3,}|#{1,4}|\*{3,}) (?!a\/|\/dev\/null)[^\s=*#-]|##\[group\])/;
const MAX_HEADING_CHARS = 160;
const MIN_LINES_PER_HEADING = 4;
const MAX_DEPTH = 6;
const STARTS_WITH_A_FIGURE = /^\s*[-+]?\d/;

function isBanner(text: string): boolean {
  return text.length <= MAX_HEADING_CHARS && (BANNER_START.test(text) || (text.endsWith('*****') && /^\w/.test(text)));
}

/** A loop that prints a heading for each record starts with one, and the others are like it and stand apart. */
function loopHeadings(lines: readonly Line[]): Set<Line> {
  const first = lines.find((line) => !isBlank(line));
  if (!first || first.role || first.text.length > MAX_HEADING_CHARS) return new Set();
  const opening = first.text.slice(0, first.text.search(/[\s:=\d]|$/) + 1).replace(/\d$/, '');
  if (!/\p{L}{2}/u.test(opening)) return new Set();
  const [template, words] = [templateOf(first.text), first.text.split(' ').length];
  const like: Line[] = [];
  for (const line of lines) {
    const { text, number } = line;
    if (!text.startsWith(opening) || (templateOf(text) !== template && text.split(' ').length !== words)) continue;
    if (like.at(-1)?.number === number - 1) return new Set();
    like.push(line);
  }
  return new Set(like.length > 1 && like.length <= lines.length / MIN_LINES_PER_HEADING ? like : []);
}

/** Puts each line that has no parent yet under the banner, echoed label or loop heading above it. */
export function linkToHeadings(lines: readonly Line[], isLabel: (line: Line) => boolean): void {
  const ofLoop = loopHeadings(lines);
  let record: Line | undefined;
  let banner: Line | undefined;
  for (const line of lines) {
    if (ofLoop.has(line) || isLabel(line)) {
      [record, banner, line.parent] = [line, undefined, undefined];
    } else if (isBanner(line.text)) {
      // A banner with a role, such as a test's name, heads only its own block.
      banner = line.role ? undefined : line;
      line.parent ??= record;
    } else line.parent ??= banner ?? record;
  }
}

/** Puts each indented line under the nearest line above that is indented less, if that one can head it. */
export function linkByIndent(lines: readonly Line[], canHead: (above: Line, line: Line) => boolean): void {
  const open: { line: Line; indent: number }[] = [];
  for (const line of lines) {
    const indent = indentOf(line);
    if (indent === line.text.length) continue;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const above = open.at(-1)?.line;
    // Figures are indented to line up, and not to nest.
    if (above && canHead(above, line) && !STARTS_WITH_A_FIGURE.test(above.text)) line.parent ??= above;
    if (open.length < MAX_DEPTH) open.push({ line, indent });
  }
}

/** The numbers of these lines, and of every heading that they stand under. */
export function withHeadings(lines: readonly Line[]): Set<number> {
  const found = new Set(lines);
  // The loop reaches the lines that it adds, and so their parents too.
  for (const { parent } of found) if (parent) found.add(parent);
  return new Set(Array.from(found, ({ number }) => number));
}
