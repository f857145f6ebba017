import type { Origin } from '../../core/events.ts';
import { HOUR_MS } from '../../core/time.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { recordFork } from '../../cost/record-levers.ts';
import type { RequestFacts } from '../../cost/thread-state.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { recordInLedger } from '../../store/ledger.ts';
import { type Situation, situationOf } from '../situation.ts';
import { pricedRequests } from '../size-notices.ts';
import { beforeSummary } from './before-summary.ts';
import { type ForkReply, forkPrompt, reviewFork } from './fork.ts';
import { readCheckpoint } from './store.ts';

interface SummaryPlan {
  instructions: string;
  /** The checkpoint's path. */
  checkpoint: string;
  /** The prompt for a fork that is to write a fuller one. */
  fork?: string;
  writer?: string;
}

interface ForkReport extends ForkReply {
  checkpoint: string;
  usage?: {
    input_tokens: number;
    output_tokens: number;
    cache_read_input_tokens: number;
    cache_creation_input_tokens: number;
  };
}

const latestRequest = ({ runtime, transcript }: Situation): RequestFacts | undefined =>
  pricedRequests(runtime, transcript).at(-1);

function isForkWanted(situation: Situation): boolean {
  const { settings, now } = situation.runtime;
  const latest = settings['checkpoints.fork'] === 'warm' ? latestRequest(situation) : undefined;
  return latest ? now() - latest.startedAt < latest.cacheLifetimeMs : settings['checkpoints.fork'] === 'always';
}

/** What the mod needs before it lets a summary start. */
export function prepareSummary(runtime: SessionRuntime, origin: Origin, { trigger }: { trigger: string }): SummaryPlan {
  const situation = situationOf(runtime, origin);
  const { checkpoint, instructions, wasWaiting } = beforeSummary(situation, trigger);
  const fork = !wasWaiting && isForkWanted(situation) ? forkPrompt(situation) : undefined;
  recordInLedger(runtime, origin, { op: 'checkpoint', baseline: 0, returned: estimateTokens(instructions) });
  return { instructions, checkpoint: checkpoint.path, fork, writer: checkpoint.header.writer };
}

/** A fork runs on the session's model, and writes to the same tier of the cache. */
function chargeFork(situation: Situation, usage: NonNullable<ForkReport['usage']>): void {
  const { runtime, origin, transcript } = situation;
  const model = transcript?.messages.findLast((message) => message.usage)?.usage?.model ?? origin.model;
  const hourShare = Number((latestRequest(situation)?.cacheLifetimeMs ?? 0) >= HOUR_MS);
  const tokens = {
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite5m: usage.cache_creation_input_tokens * (1 - hourShare),
    cacheWrite1h: usage.cache_creation_input_tokens * hourShare,
  };
  recordFork(runtime, { ...origin, model }, tokens);
}

export function takeForkReply(
  runtime: SessionRuntime,
  origin: Origin,
  { checkpoint, usage, ...reply }: ForkReport,
): { correction?: string } {
  const standIn = readCheckpoint(checkpoint);
  const situation = situationOf(runtime, origin, { path: standIn.header.predecessor });
  if (usage) chargeFork(situation, usage);
  return reviewFork(situation, standIn, reply);
}
