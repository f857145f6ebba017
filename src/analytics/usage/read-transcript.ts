import type { Stats } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';
import { usageOfRow } from '../../hosts/claude-code/usage-row.ts';
import { type FileLine, fileLines } from '../../store/file-lines.ts';
import type { Bookmark } from './bookmarks.ts';
import { addRequest, type Request, type RequestSet, requestsIn } from './request-set.ts';

export interface Transcript {
  path: string;
  /** The transcript folder that holds it. */
  folder: string;
  stats: Stats;
}

/** A search is quickest from a rare first character, so this has no opening quote. */
const USAGE_KEY = 'usage"';
const FINGERPRINTED_CHARS = 500;

const markOf = (line: string): string => fingerprint(`${line.length}${line.slice(-FINGERPRINTED_CHARS)}`);

/** Most of a transcript is tool output, so a row that cannot hold usage is judged by its ends and never parsed. */
function usageOfLine(line: string): ReturnType<typeof usageOfRow> | 'damaged' {
  if (!line.includes(USAGE_KEY)) return line.startsWith('{') && line.endsWith('}') ? undefined : 'damaged';
  try {
    return usageOfRow(JSON.parse(line));
  } catch {
    return 'damaged';
  }
}

/** The lines after a bookmark, or undefined if the file has been rewritten since. */
function linesAfter(path: string, bookmark: Bookmark): { lines: Iterable<FileLine>; from: number } | undefined {
  const lines = fileLines(path, bookmark.lastLineAt);
  const first = lines.next();
  if (!first.done && markOf(first.value.text) === bookmark.lastLine) return { lines, from: first.value.end };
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
  for (const { text, end, isComplete } of resumed?.lines ?? fileLines(path)) {
    const line = text.trim();
    const usage = usageOfLine(line);
    if (typeof usage === 'object') {
      // A row with no id is named by its place, so that reading it again does not count it again.
      const id = usage.id ?? `${fingerprint(name)}@${start}`;
      const session = usage.session ?? basename(sessionEntry, '.jsonl');
      addRequest(found, Object.assign(usage, { id, session, project }));
    }
    const isDamaged = usage === 'damaged' && line !== '';
    if (isComplete) {
      bookmark.damagedLines += Number(isDamaged);
      bookmark.rowsWithoutUsage += Number(usage === undefined);
      bookmark.lastLineAt = start;
      lastLine = text;
    } else bookmark.endsTorn = isDamaged;
    start = end;
  }
  if (lastLine !== undefined) bookmark.lastLine = markOf(lastLine);
  return { requests: requestsIn(found), bookmark };
}
