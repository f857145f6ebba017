import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { total } from '../../core/lists.ts';
import { loadPrices } from '../../cost/prices.ts';
import { findTranscripts, type TranscriptReader, transcriptStats } from '../../sessions/reader.ts';
import { cacheFolder } from '../../store/layout.ts';
import { keepDerived, recallDerived } from '../derived.ts';
import { type Audit, type Auditor, auditorFor, auditSchema, type ThreadFile } from './audit.ts';
import { type LedgerDay, sessionRows } from './rollup.ts';
import { merged, type Tally } from './tally.ts';
import { auditWithoutTranscript } from './without-transcript.ts';

/** Finding a session's ledger rows takes about as long as reading this much transcript. */
const SESSION_OVERHEAD_BYTES = 250_000;

/** Raised when the pricing of a session changes, so that those whose transcript is still there are priced again. */
const METHOD = 4;

const entrySchema = z.object({ session: z.string(), stamp: z.string(), audit: auditSchema });
const cacheSchema = z.object({ version: z.literal(1), sessions: z.array(entrySchema) });

export interface AuditEffort {
  /** A session of any other host is left unchecked. */
  readers: readonly TranscriptReader[];
  /** No further session is begun once this much transcript has been read. */
  maxBytes: number;
  /** For a caller that asks after every reply: a session is read again only once its transcript has grown by 1%. */
  isRough?: boolean;
  onProgress?: (done: number, total: number) => void;
}

interface Audits {
  bySession: Map<string, Audit>;
  /** Sessions whose transcript has news that the effort did not reach. */
  waiting: number;
}

/** A session's transcript and those of its subagents, unless they are gone or cannot be listed. */
function findFiles(transcript: string, reader?: TranscriptReader): { files: ThreadFile[]; bytes: number } | undefined {
  const sizeOf = (path: string): number | undefined => transcriptStats(reader ?? {}, path)?.size;
  try {
    if (sizeOf(transcript) === undefined) return undefined;
    const folder = join(transcript.replace(/\.jsonl$/, ''), 'subagents');
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
    const agents = names.flatMap((name) => {
      const agent = /^agent-(.+)\.jsonl$/.exec(basename(name))?.[1];
      return agent ? { path: join(folder, name), agent } : [];
    });
    const files = [{ path: transcript }, ...agents];
    return { files, bytes: total(files, ({ path }) => sizeOf(path) ?? 0) };
  } catch {
    return undefined;
  }
}

function sessionAt(reader: TranscriptReader, path: string): string {
  try {
    return reader.sessionAt?.(path) ?? '';
  } catch {
    // A transcript that cannot be read leaves its session unconfirmed, which the report shows.
    return '';
  }
}

/** Each session's transcript: the one that its hooks named, or else the one that a reader finds. */
function sessionTranscripts(
  { env }: Runtime,
  days: readonly LedgerDay[],
  sessions: ReadonlySet<string>,
  readers: readonly TranscriptReader[],
): Map<string, { path: string; reader?: TranscriptReader }> {
  const named = new Map(days.flatMap((day) => day.transcripts).map(([session, path]) => [session, { path }]));
  if ([...sessions].every((session) => named.has(session))) return named;
  const found = readers
    .filter(({ sessionAt }) => sessionAt)
    .flatMap((reader) =>
      findTranscripts(reader, env).map((path) => [sessionAt(reader, path), { path, reader }] as const),
    );
  return new Map([...found, ...named]);
}

const talliesBySession = (days: readonly LedgerDay[]): Map<string, Tally> =>
  new Map(merged(days.flatMap(({ groups }) => groups.session)));

/**
 * The audits of `sessions`, newest first, as far as the effort goes. An audit is kept until its session or the prices
 * change, and outlives the transcript.
 */
export function currentAudits(
  runtime: Runtime,
  days: readonly LedgerDay[],
  sessions: ReadonlySet<string>,
  effort?: AuditEffort,
): Audits {
  const path = join(cacheFolder(runtime.home), 'savings-audits.json');
  const entries = new Map(recallDerived(path, cacheSchema)?.sessions.map((entry) => [entry.session, entry]));
  let waiting = 0;
  if (effort) {
    const prices = loadPrices(runtime.home);
    const pricesStamp = fingerprint(JSON.stringify([...prices.models]));
    const tallies = talliesBySession(days);
    const mayHaveTurns = talliesBySession(days.filter(({ groups }) => groups.op.some(([op]) => op === 'turn')));
    const transcripts = sessionTranscripts(runtime, days, sessions, effort.readers);
    const stale = [...transcripts].reverse().flatMap(([session, { path: transcript, reader }]) => {
      if (!sessions.has(session)) return [];
      const files = findFiles(transcript, reader) ?? (mayHaveTurns.has(session) ? { files: [], bytes: 0 } : undefined);
      const size = effort.isRough ? Math.floor(100 * Math.log(files?.bytes ?? 0)) : files?.bytes;
      const stamp = `${size} ${tallies.get(session)?.[0]} ${pricesStamp} ${METHOD}`;
      return files && entries.get(session)?.stamp !== stamp ? [{ session, stamp, ...files }] : [];
    });
    const auditors = new Map<TranscriptReader, Auditor>();
    let bytesRead = 0;
    for (const [done, { session, stamp, files, bytes }] of stale.entries()) {
      effort.onProgress?.(done, stale.length);
      if (bytesRead >= effort.maxBytes) {
        waiting = stale.length - done;
        break;
      }
      const rows = sessionRows(runtime.home, days, session);
      const reader = effort.readers.find(({ host }) => rows.some((row) => row.host === host));
      if (!reader) continue;
      try {
        const auditor = auditors.get(reader) ?? auditorFor(runtime, reader, prices);
        auditors.set(reader, auditor);
        const audit = files.length > 0 ? auditor(files, rows) : auditWithoutTranscript(rows, prices);
        if (audit) entries.set(session, { session, stamp, audit });
        bytesRead += bytes + SESSION_OVERHEAD_BYTES;
      } catch {
        // A transcript that cannot be read leaves its replacements unconfirmed, which the report shows.
      }
    }
    if (bytesRead > 0) keepDerived(runtime, path, { version: 1, sessions: [...entries.values()] });
  }
  const wanted = [...entries.values()].filter(({ session }) => sessions.has(session));
  return { bySession: new Map(wanted.map(({ session, audit }) => [session, audit])), waiting };
}
