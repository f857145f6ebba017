import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readSession } from '../../../compression/dialogue.ts';
import type { Origin } from '../../../core/events.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { type ModelRequest, type PresentContext, presentContext, toThread } from '../../../sessions/thread.ts';
import { ifPresent } from '../../../store/files.ts';

/** One agent of a running session, as its transcript shows it. The client writes that a moment late. */
interface LiveSession extends PresentContext {
  /** With the agent's own transcript and model. */
  origin: Origin;
  requests: ModelRequest[];
}

/** A subagent's events name its parent's transcript. Its own is in a folder beside that. */
export function withOwnTranscript(origin: Origin): Origin {
  const { agent, transcript } = origin;
  if (!agent || !transcript) return origin;
  const folder = join(transcript.replace(/\.jsonl$/, ''), 'subagents');
  const names = ifPresent(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  const own = names.find((name) => basename(name) === `agent-${agent}.jsonl`);
  return { ...origin, transcript: own && join(folder, own) };
}

export function readLiveSession(runtime: SessionRuntime, given: Origin): LiveSession | undefined {
  const origin = withOwnTranscript(given);
  const transcript = readSession(runtime, origin);
  if (!transcript) return undefined;
  const context = presentContext(transcript);
  return { ...context, origin: { ...origin, model: context.model }, requests: toThread(transcript).requests };
}
