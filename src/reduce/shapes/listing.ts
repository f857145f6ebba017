import { extremeRows } from '../extremes.ts';
import type { Line } from '../line.ts';
import { inLevels, shareOf } from '../lists.ts';
import { indexChars, indexOfPaths } from '../path-index.ts';
import { endOfRun, picksOf, type Shape, unbroken } from '../plan.ts';

const PATH_ALONE =
  /^(?:[A-Za-z]:)?(?:[^\s:,;"<>|=(){}]{1,400}|[^\s:,;"<>|=]{0,300}\/[^\s/:]{1,60}(?: [^\s:]{1,60}){1,3}\.\w{1,5})$/;
const LONG_ENTRY = /^([-dlcbps][-rwxsStT]{9})[.+@]? +\d+ +(\S+) +\S+ +(\S+) +(?:\S+ +\S+ +[\d:]+|[\d-]+ [\d:]+) (.+)/;
const FOLDER_HEADING = /^[^\s:]{1,400}:$/;
const BETWEEN_FOLDERS = /^(?:total [\d.]+[KMGT]?)?$/;
const FIRST_ENTRIES = 10;
const MAX_ENTRIES_IN_LEVEL = 80;

interface Entry {
  line: Line;
  path: string;
  /** The mode, owner and size that a long listing gives. */
  facts: string[];
}

/** In a recursive listing, each entry is also put under the line that names its folder. */
function entriesIn(lines: readonly Line[]): Entry[] {
  const entries: Entry[] = [];
  let heading: Line | undefined;
  for (const line of lines) {
    if (FOLDER_HEADING.test(line.text)) heading = line;
    if (line === heading || BETWEEN_FOLDERS.test(line.text)) continue;
    const long = LONG_ENTRY.exec(line.text);
    const name = long?.[4] ?? line.text;
    const path = heading ? `${heading.text.slice(0, -1)}/${name}` : name;
    if (name === '.' || name === '..') continue;
    line.parent = heading;
    entries.push({ line, path, facts: long?.slice(1, 4) ?? [] });
  }
  return entries;
}

/** A project's main files lie near its top. */
function shallowest(entries: readonly Entry[]): Entry[] {
  const levels = inLevels(entries, ({ path }) => path.split('/').length);
  const end = levels.findIndex((level) => level.length > MAX_ENTRIES_IN_LEVEL);
  return levels.slice(0, end < 0 ? undefined : end).flat();
}

function isListed(text: string): boolean {
  return PATH_ALONE.test(text) || LONG_ENTRY.test(text) || FOLDER_HEADING.test(text);
}

export const listing: Shape = {
  extent(lines, start) {
    if (!isListed(lines[start]?.text ?? '')) return start;
    return endOfRun(lines, start, (text) => isListed(text) || BETWEEN_FOLDERS.test(text));
  },

  plan(lines, { maxChars }) {
    const entries = entriesIn(lines);
    if (shareOf(entries, ({ path, facts }) => facts.length > 0 || /\w[/\\.][A-Za-z_@.]/.test(path)) < 0.6)
      return undefined;
    const entryAt = new Map(entries.map((entry) => [entry.line, entry]));
    const sized = entries.flatMap(({ line, facts }) => (facts[0]?.startsWith('-') ? line : []));
    const labelChars = indexChars(entries.map(({ path }) => path));
    const namesFit = labelChars <= maxChars * 0.9;
    const extremes = extremeRows(sized, (line) => entryAt.get(line)?.facts.slice(2) ?? []);
    const outline = namesFit ? [] : shallowest(entries).map(({ line }) => line);
    const entriesOf = (gap: readonly Line[]): Entry[] => gap.flatMap((line) => entryAt.get(line) ?? []);
    return {
      rule: 'listing',
      lines,
      picks: [
        ...picksOf('head', lines.slice(0, FIRST_ENTRIES)),
        ...picksOf('extremes', extremes),
        ...picksOf('outline', outline),
        ...unbroken(picksOf('body', lines)),
      ],
      labelChars: namesFit ? labelChars : maxChars / 2,
      labelGaps: (gaps, room) => indexOfPaths(gaps.map(entriesOf), room),
    };
  },
};
