import { basename, relative } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';
import type { RequestUsage } from '../../core/usage.ts';
import { type TranscriptReader, type TranscriptStats, UNKNOWN_FORM, type UsageScan } from '../../sessions/reader.ts';
import { addRequest, type RequestSet, requestsIn, toRequestSet } from '../../sessions/request-set.ts';
import { toThread, usageOf } from '../../sessions/thread.ts';
import { byteLines, decoded } from '../../store/file-lines.ts';
import type { Bookmark } from './bookmarks.ts';
import { projectName, type Request } from './request.ts';

export interface TranscriptFile {
  reader: TranscriptReader;
  path: string;
  /** The transcript folder that holds it. */
  folder: string;
  stats: TranscriptStats;
}

interface Found {
  requests: Request[];
  bookmark: Bookmark;
}

const NOT_ASCII = /[\x80-\xff]/;
const FINGERPRINTED_CHARS = 500;

const markOf = (line: string): string => fingerprint(`${line.length}${line.slice(-FINGERPRINTED_CHARS)}`);

/**
 * Gives the requests in each line of a transcript in turn. Most of a transcript is tool output, so a line that cannot
 * hold usage is judged by its ends and never parsed. Nor is one that only repeats the latest usage.
 */
function lineReader({
  marker,
  requestsInRow,
  usageText,
}: UsageScan): (line: string) => RequestUsage[] | 'damaged' | 'repeat' {
  let latest: string | undefined;
  return (line) => {
    const looksWhole = line.startsWith('{') && line.endsWith('}');
    if (!line.includes(marker)) return looksWhole ? [] : 'damaged';
    const text = usageText(line);
    if (looksWhole && text !== undefined && text === latest) return 'repeat';
    try {
      const found = requestsInRow(JSON.parse(line));
      if (found.length > 0) latest = text;
      return found.some(hasWideName) ? requestsInRow(JSON.parse(decoded(line))) : found;
    } catch {
      return 'damaged';
    }
  };
}

function hasWideName({ model, session = '', branch = '' }: RequestUsage): boolean {
  return NOT_ASCII.test(model) || NOT_ASCII.test(session) || NOT_ASCII.test(branch);
}

function startingBookmark({ size, mtimeMs }: TranscriptStats, resumed?: Bookmark): Bookmark {
  const unread = { lastLineAt: 0, lastLine: '', damagedLines: 0, rowsWithoutUsage: 0 };
  return { ...unread, ...resumed, bytes: size, modifiedAt: mtimeMs, endsTorn: false };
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

function scanLines(scan: UsageScan, { path, folder, stats }: TranscriptFile, previous?: Bookmark): Found {
  const name = relative(folder, path);
  const { project, session, agent } = scan.placeOf(path, name);
  const resumed = previous && stats.size > previous.bytes ? linesAfter(path, previous) : undefined;
  const bookmark = startingBookmark(stats, resumed && previous);
  const found: RequestSet<Request> = new Map();
  const requestsInLine = lineReader(scan);
  let start = resumed?.from ?? 0;
  let lastLine: string | undefined;
  for (const text of resumed?.lines ?? byteLines(path)) {
    const line = (start === 0 ? text.replace(/^\xef\xbb\xbf/, '') : text).trim();
    const inLine = requestsInLine(line);
    for (const usage of typeof inLine === 'string' ? [] : inLine) {
      // A row with no id is named by its place, so that reading it again does not count it again.
      const id = usage.id ?? `${fingerprint(name)}@${start}${usage.agent ?? ''}`;
      addRequest(
        found,
        Object.assign(usage, { id, project, session: usage.session ?? session, agent: usage.agent ?? agent }),
      );
    }
    const isDamaged = inLine === 'damaged' && line !== '';
    if (text.endsWith('\n')) {
      bookmark.damagedLines += Number(isDamaged);
      bookmark.rowsWithoutUsage += Number(inLine.length === 0);
      bookmark.lastLineAt = start;
      lastLine = text;
    } else bookmark.endsTorn = isDamaged;
    start += text.length;
  }
  if (lastLine !== undefined) bookmark.lastLine = markOf(lastLine);
  return { requests: requestsIn(found), bookmark };
}

function readWhole({ reader, path, stats }: TranscriptFile): Found {
  const transcript = reader.read(path);
  const project = projectName(transcript.cwd ?? 'unknown');
  const requests = usageOf(toThread(transcript)).map((usage, place) => ({
    ...usage,
    id: usage.id ?? `${fingerprint(path)}@${place}`,
    session: usage.session ?? basename(path),
    project,
  }));
  const understood = transcript.cwd ?? transcript.messages[0] ?? requests[0] ?? transcript.skippedLines;
  if (stats.size > 0 && !understood) throw new Error(UNKNOWN_FORM);
  const rowsWithoutUsage = transcript.messages.filter(({ usage }) => !usage).length;
  const bookmark = { ...startingBookmark(stats), damagedLines: transcript.skippedLines, rowsWithoutUsage };
  return { requests: requestsIn(toRequestSet(requests)), bookmark };
}

/** Gives at least the requests that a transcript has gained since its bookmark. */
export function readRequests(file: TranscriptFile, previous?: Bookmark): Found {
  return file.reader.usageScan ? scanLines(file.reader.usageScan, file, previous) : readWhole(file);
}
