import type { Settings } from '../../config/schema.ts';
import type { Rereading } from '../../cost/costs.ts';
import type { ThreadState } from '../../cost/thread-state.ts';
import type { Message } from '../../sessions/message.ts';
import { type Absent, newSight, type Sight } from './sight.ts';
import type { Step } from './steps.ts';

/** One way of running the recorded sessions again. */
export interface Scenario {
  settings: Settings;
  /** Shorten results as they arrive. */
  previews: boolean;
  /** False to measure the summaries of `auto` by themselves. */
  sweeps: boolean;
  /** What the agent is charged for reading again, beyond the fetch-backs that the transcript shows. */
  rereading: { sweep: Rereading; summary: Rereading };
  /** The size at which the host summarises by itself, besides where the user had it do so. */
  compactsAt?: number;
  /** In place of the recorded one, for the main conversation. */
  cacheLifetimeMs?: number;
}

export interface Outcome {
  /** Net of every charge. */
  savedUsd: number;
  /** The previews that were fetched back. */
  fetchBacks: Absent[];
  sweeps: number;
  sweptItems: number;
  sweptFetchBacks: number;
  summaries: number;
  pings: number;
}

/** The context as it would have been, from one summary to the next. Sizes are in the model's tokens. */
interface Context {
  messages: Message[];
  sight: Sight;
  /** By how much it is smaller than the recorded one. */
  removedTokens: number;
  thinkingTokens: number;
  /** What the host dropped by itself. It is taken to be what a sweep would have freed. */
  droppedTokens: number;
  /** What the agent fetched back or read again, with the number of the request that did. */
  reread: { at: number; tokens: number; fetched?: Absent }[];
  /** By call id: see `Step.carriedShare`. */
  carriedShares: Map<string, number>;
}

export interface Run {
  scenario: Scenario;
  isSubagent: boolean;
  /** All that the policies are told, exactly as in a live session. */
  state: ThreadState;
  context: Context;
  outcome: Outcome;
}

export function newOutcome(): Outcome {
  return { savedUsd: 0, fetchBacks: [], sweeps: 0, sweptItems: 0, sweptFetchBacks: 0, summaries: 0, pings: 0 };
}

export function newContext(removedTokens: number): Context {
  const empty = { messages: [], thinkingTokens: 0, droppedTokens: 0, reread: [] };
  return { ...empty, sight: newSight(), carriedShares: new Map(), removedTokens };
}

export function inputTokens({ state, context }: Run, step: Step): number {
  return Math.max(Math.min(state.prefixTokens, step.inputTokens), step.inputTokens - context.removedTokens);
}
