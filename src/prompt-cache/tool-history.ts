import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { SHORTEST_CACHE_MS } from '../core/time.ts';
import { contextTokens } from '../core/usage.ts';
import { findTranscripts, type TranscriptReader, transcriptStats } from '../sessions/reader.ts';
import type { ModelRequest } from '../sessions/thread.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { cacheFolder } from '../store/layout.ts';
import { noteListed, noteUsesIn } from './brief-listings.ts';
import { newToolHistory } from './defer-tools.ts';

/** The first session after an install waits while this much of the newest transcripts is read. */
const FIRST_LOOK_BYTES = 30_000_000;
/** A request that reads less than this share of the one before from the cache has missed it. */
const HIT_SHARE = 0.9;

const historySchema = z.object({
  version: z.literal(2),
  /** By a tool's name, or by a skill's or an agent's key. */
  lastUsedAt: z.record(z.string(), z.number()),
  /** When each skill and agent was first seen in a listing. */
  listedSince: z.record(z.string(), z.number()),
  /** The version of the host on which loading a deferred tool last cost a session its cache. */
  missedOnHost: z.optional(z.string()),
});

/** What one user's sessions have shown. */
export type ToolHistory = z.infer<typeof historySchema>;

const historyPath = (home: string, { host }: TranscriptReader): string => join(cacheFolder(home), `tools-${host}.json`);

function fromRecentTranscripts({ env }: Runtime, reader: TranscriptReader): ToolHistory {
  const newestFirst = findTranscripts(reader, env)
    .map((path) => ({ path, stats: transcriptStats(reader, path) ?? { size: 0, mtimeMs: 0 } }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let room = FIRST_LOOK_BYTES;
  let history = newToolHistory();
  for (const { path, stats } of newestFirst) {
    if (room <= 0) break;
    const { messages, listings } = reader.read(path, Math.max(0, stats.size - room));
    // A listing is dated by its file's last write, as all that has happened since then has been read.
    history = noteUsesIn(noteListed(history, listings, stats.mtimeMs), messages, reader.levers?.deferrableTools);
    room -= stats.size;
  }
  return history;
}

/** Which tools, skills and agents this user has been using. The first time, their recent transcripts say. */
export function loadToolHistory(runtime: Runtime, reader: TranscriptReader): ToolHistory {
  const saved = readDerived(historyPath(runtime.home, reader), historySchema);
  return saved ?? saveToolHistory(runtime, reader, fromRecentTranscripts(runtime, reader));
}

export function saveToolHistory({ home }: Runtime, reader: TranscriptReader, history: ToolHistory): ToolHistory {
  writeAtomically(historyPath(home, reader), JSON.stringify(history));
  return history;
}

/**
 * Looks at the request after a thread's first search for a deferred tool, and gives undefined until there is one. On some
 * versions of a host that request rewrites the whole context, which costs more than deferring saves.
 */
export function withFirstLoad(
  history: ToolHistory,
  requests: readonly ModelRequest[],
  { loadTool, hostVersion }: { loadTool: string; hostVersion: string },
): ToolHistory | undefined {
  const at = requests.findIndex(({ reply }) => reply.calls.some(({ name }) => name === loadTool));
  const [search, load] = at < 0 ? [] : requests.slice(at, at + 2);
  if (!search || !load) return undefined;
  const sent = contextTokens(search.usage);
  const wasCached = sent > search.usage.input;
  const wasWarm = wasCached && !load.opensContext && load.startedAt - search.startedAt < SHORTEST_CACHE_MS;
  return wasWarm && load.usage.cacheRead < HIT_SHARE * sent ? { ...history, missedOnHost: hostVersion } : history;
}
