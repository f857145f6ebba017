import type { Stats } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';
import { usageOfRow } from '../../hosts/claude-code/usage-row.ts';
import type { Bookmark } from './bookmarks.ts';
import { byteLines, decoded } from './byte-lines.ts';
import { addRequest, type Request, type RequestSet, requestsIn } from './request-set.ts';

export interface Transcript {
  path: string;
  /** The transcript folder that holds it. */
  folder: string;
  stats: Stats;
}

/** A search is quickest from a rare first character, so this has no opening quote. */
const USAGE_KEY = 'usage"';
const NOT_ASCII = /[\x80-\xff]/;
const FINGERPRINTED_CHARS = 500;

const markOf = (line: string): string => fingerprint(`${line.length}${line.slice(-FINGERPRINTED_CHARS)}`);

/** Most of a transcript is tool output, so a row that cannot hold usage is judged by its ends and never parsed. */
function usageOfLine(line: string): ReturnType<typeof usageOfRow> | 'damaged' {
  if (!line.includes(USAGE_KEY)) return line.startsWith('{') && line.endsWith('}') ? undefined : 'damaged';
  try {
    const usage = usageOfRow(JSON.parse(line));
    const hasWideName = usage && NOT_ASCII.test(usage.model + usage.session);
    return hasWideName ? usageOfRow(JSON.parse(decoded(line))) : usage;
  } catch {
    return 'damaged';
  }
}

/** The lines after a bookmark, or undefined if the file has been rewritten since. */
function linesAfter(path: string, bookmark: Bookmark): { lines: Iterable<string>; from: number } | undefined {
  const lines = byteLines(path, bookmark.lastLineAt);
  const first = lines.next();
  if (!first.done && markOf(first.value) === bookmark.lastLine)
    return { lines, from: bookmark.lastLineAt + first.value.length };
  lines.return(undefined);
  return undefined;
}

/** Reads what a transcript has gained since its bookmark. */
export function readTranscript(
  { path, folder, stats }: Transcript,
  previous?: Bookmark,
): { requests: Request[]; bookmark: Bookmark } {
  const name = relative(folder, path);
  const [project = '', sessionEntry = project] = name.split(sep);
  const resumed = previous && stats.size > previous.bytes ? linesAfter(path, previous) : undefined;
  const bookmark: Bookmark = {
    ...{ lastLineAt: 0, lastLine: '', damagedLines: 0, rowsWithoutUsage: 0 },
    ...(resumed && previous),
    ...{ bytes: stats.size, modifiedAt: stats.mtimeMs, endsTorn: false },
  };
  const found: RequestSet = new Map();
  let start = resumed?.from ?? 0;
  let lastLine: string | undefined;
  for (const text of resumed?.lines ?? byteLines(path)) {
    const line = (start === 0 ? text.replace(/^\xef\xbb\xbf/, '') : text).trim();
    const usage = usageOfLine(line);
    if (typeof usage === 'object') {
      // A row with no id is named by its place, so that reading it again does not count it again.
      const id = usage.id ?? `${fingerprint(name)}@${start}`;
      const session = usage.session ?? basename(sessionEntry, '.jsonl');
      addRequest(found, Object.assign(usage, { id, session, project }));
    }
    const isDamaged = usage === 'damaged' && line !== '';
    if (text.endsWith('\n')) {
      bookmark.damagedLines += Number(isDamaged);
      bookmark.rowsWithoutUsage += Number(usage === undefined);
      bookmark.lastLineAt = start;
      lastLine = text;
    } else bookmark.endsTorn = isDamaged;
    start += text.length;
  }
  if (lastLine !== undefined) bookmark.lastLine = markOf(lastLine);
  return { requests: requestsIn(found), bookmark };
}
