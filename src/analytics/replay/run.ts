import type { Settings } from '../../config/schema.ts';
import { CACHED_PREFIX_SHARE } from '../../cost/costs.ts';
import type { ThreadState } from '../../cost/thread-state.ts';
import type { ClientSetup } from '../../sessions/reader.ts';
import type { Lever } from '../savings/levers.ts';
import type { Trim } from './prefix.ts';
import type { RecordedThread, Step } from './threads.ts';

/** One way of running the recorded sessions again. With no levers it is today's client, the baseline of every figure. */
export interface Scenario {
  levers: readonly Lever[];
  settings: Settings;
  /** In place of what the user has set in the client. */
  client?: Partial<ClientSetup>;
  /** The agent reads twice as much again after each sweep or summary that Spillway causes. */
  isHarsh?: boolean;
}

export interface Outcome {
  costUsd: number;
  sweeps: number;
  /** Those that `auto` caused. */
  summaries: number;
  pings: number;
  /** What the client's prompt suggestions and recaps would add, which no transcript logs. */
  suggestionsUsd: number;
  recapsUsd: number;
}

/** One thread, part of the way through a scenario. Sizes are in the model's tokens. */
export interface Run extends Scenario {
  thread: RecordedThread;
  /** Absent on a host whose own summaries stay just as they were recorded. */
  client?: ClientSetup;
  trim: Trim;
  /** The system prompt, the tools and the listings, as recorded. */
  prefixTokens: number;
  /** All that the policies are told, exactly as in a live session. */
  state: ThreadState;
  /** By how much the context is smaller than the recorded one. */
  removedTokens: number;
  /** The number of the first request whose reply is still whole in the context. */
  wholeFrom: number;
  /** Of the cache, that the 1-hour lifetime would have prevented. */
  expiries: number;
  outcome: Outcome;
}

export function newOutcome(): Outcome {
  return { costUsd: 0, sweeps: 0, summaries: 0, pings: 0, suggestionsUsd: 0, recapsUsd: 0 };
}

export const toolTokens = ({ trim }: Run): number => Object.values(trim.tools).reduce((sum, each) => sum + each, 0);

export const trimmedTokens = (run: Run): number => toolTokens(run) + run.trim.listingTokens;

/** What is still read from the cache after history has changed. */
export const headTokens = (run: Run): number => Math.max(0, CACHED_PREFIX_SHARE * run.prefixTokens - toolTokens(run));

export function inputTokens(run: Run, step: Step): number {
  return Math.max(0, run.prefixTokens - trimmedTokens(run), step.inputTokens - run.removedTokens);
}
