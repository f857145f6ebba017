import { basename, relative } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';
import type { RequestUsage } from '../../core/usage.ts';
import { type TranscriptReader, type TranscriptStats, UNKNOWN_FORM, type UsageScan } from '../../sessions/reader.ts';
import { toThread, usageOf } from '../../sessions/thread.ts';
import { byteLines, decoded } from '../../store/file-lines.ts';
import { projectName, type Request } from './request.ts';

export interface TranscriptFile {
  reader: TranscriptReader;
  path: string;
  /** The transcript folder that holds it. */
  folder: string;
  stats: TranscriptStats;
}

interface Found {
  /** A request may have several records. */
  requests: Request[];
  damagedLines: number;
  rowsWithoutUsage: number;
}

const NOT_ASCII = /[\x80-\xff]/;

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

function scanLines(scan: UsageScan, { path, folder }: TranscriptFile): Found {
  const name = relative(folder, path);
  const { project, session, agent } = scan.placeOf(path, name);
  const found: Found = { requests: [], damagedLines: 0, rowsWithoutUsage: 0 };
  const requestsInLine = lineReader(scan);
  let start = 0;
  for (const text of byteLines(path)) {
    const line = (start === 0 ? text.replace(/^\xef\xbb\xbf/, '') : text).trim();
    const inLine = requestsInLine(line);
    if (inLine === 'damaged' && line !== '') found.damagedLines++;
    if (inLine.length === 0) found.rowsWithoutUsage++;
    for (const usage of typeof inLine === 'string' ? [] : inLine) {
      // A row with no id is named by its place, so that reading it again does not count it again.
      const id = usage.id ?? `${fingerprint(name)}@${start}${usage.agent ?? ''}`;
      const place = { id, project, session: usage.session ?? session, agent: usage.agent ?? agent };
      found.requests.push(Object.assign(usage, place));
    }
    start += text.length;
  }
  return found;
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
  return { requests, damagedLines: transcript.skippedLines, rowsWithoutUsage };
}

export function readRequests(file: TranscriptFile): Found {
  return file.reader.usageScan ? scanLines(file.reader.usageScan, file) : readWhole(file);
}
