import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import * as z from 'zod/mini';
import { projectAt } from '../../config/project.ts';
import type { Runtime } from '../../config/runtime.ts';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { findTranscripts, type SessionRuntime } from '../../sessions/reader.ts';
import { liveConversation } from '../../sessions/thread.ts';
import { ifPresent } from '../../store/files.ts';
import { firstRecord, recordedSessions } from './recorded-sessions.ts';
import { listSummaries, type Summary } from './summaries.ts';
import type { Session, SessionSource } from './summarise.ts';

const MAX_TRANSCRIPT_BYTES = 1_000_000_000;
const placedRowSchema = z.object({ cwd: z.string() });

function transcriptAt({ reader }: SessionRuntime, path: string): SessionSource[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!reader || !stats?.isFile()) return [];
  const read: SessionSource['read'] = () => {
    if (stats.size <= MAX_TRANSCRIPT_BYTES) return liveConversation(reader.read(path));
    throw new UserError(`${path}: ${stats.size} bytes is over the limit of ${MAX_TRANSCRIPT_BYTES}.`);
  };
  return [{ id: basename(path, '.jsonl'), source: 'transcript', at: Math.floor(stats.mtimeMs), read }];
}

function mainTranscripts({ reader, env }: SessionRuntime): string[] {
  return reader ? findTranscripts(reader, env).filter((path) => !reader.isSubagent?.(path)) : [];
}

/** The name of a transcript's folder does not tell: `a-b` and `a/b` share one, and a worktree has its own. */
function projectKeyOf(path: string): string | undefined {
  const row = ifPresent(() => firstRecord(path, placedRowSchema));
  return row && projectAt(row.cwd).key;
}

const newestFirst = (a: SessionSource, b: SessionSource): number => b.at - a.at;

/** The recorded sessions and, unless another namespace was named, this project's transcripts, newest first. */
export function projectSessions(runtime: SessionRuntime): SessionSource[] {
  const transcripts = runtime.settings.namespace === 'auto' ? mainTranscripts(runtime) : [];
  const own = transcripts.filter((path) => projectKeyOf(path) === runtime.project.key);
  return [...recordedSessions(runtime), ...own.flatMap((path) => transcriptAt(runtime, path))].sort(newestFirst);
}

/** The one item with this id, or whose id starts with it. */
function byIdOrPrefix<Item extends { id: string }>(items: readonly Item[], wanted: string): Item | undefined {
  const prefix = wanted.normalize();
  const matches = items.filter(({ id }) => prefix !== '' && id.startsWith(prefix));
  const exact = matches.find(({ id }) => id === prefix);
  const ids = [...new Set(matches.map(({ id }) => id))];
  if (exact || ids.length < 2) return exact ?? matches[0];
  throw new UserError(`${prefix} starts ${ids.length} ids (${ids.slice(0, 5).join(', ')}). Give more of it.`);
}

/** Reads a recorded session or a Claude Code transcript, given its id, a unique start of that, or a transcript's path. */
export function readSession(runtime: SessionRuntime, wanted: string): Session {
  const transcripts = mainTranscripts(runtime)
    .flatMap((path) => transcriptAt(runtime, path))
    .sort(newestFirst);
  const found =
    byIdOrPrefix([...recordedSessions(runtime), ...transcripts], wanted) ??
    transcriptAt(runtime, resolve(runtime.cwd, wanted))[0];
  if (!found)
    throw new UserError(`There is no session or file "${clipped(wanted, 200)}". See \`spillway session list\`.`);
  const messages = found.read();
  if (messages.length > 0) return { id: found.id, messages };
  throw new UserError(`${wanted} holds no messages. A transcript is Claude Code's UTF-8 file of one JSON row a line.`);
}

export function findSummary(runtime: Runtime, wanted: string): Summary {
  const summary = byIdOrPrefix(listSummaries(runtime, Infinity), wanted);
  if (summary) return summary;
  throw new UserError(`There is no summary "${clipped(wanted, 60)}". See \`spillway compress list\`.`);
}
