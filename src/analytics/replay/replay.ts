import type { Settings } from '../../config/schema.ts';
import type { RequestUsage } from '../../core/usage.ts';
import { type SummaryCharge, USUAL_SUMMARY } from '../../cost/costs.ts';
import type { Prices } from '../../cost/prices.ts';
import { type PricedExchange, priceExchanges } from '../savings/carrying.ts';
import { total } from '../savings/figures.ts';
import { readThread, requestsOf, type Thread } from '../savings/thread.ts';
import type { Previewer } from './recorded-result.ts';
import { type Levers, type Outcome, simulate } from './simulate.ts';
import { type Spill, stepsOf } from './steps.ts';

export type ReplayMode = 'spill' | 'auto';

export const PESSIMISTIC_SUMMARY: SummaryCharge = { ...USUAL_SUMMARY, rebuiltTokens: 80_000, extraRequests: 20 };

/** Each but the first adds to the shortening of results, which is always on. */
export type Scenario = 'spill' | 'sweep' | 'summary' | 'all' | 'pessimistic';

export interface ThreadReplay {
  session: string;
  /** Every request logged in the file, copies included. */
  requests: RequestUsage[];
  results: number;
  resultTokens: number;
  cutByHost: number;
  spills: Spill[];
  outcomes: Record<Scenario, Outcome>;
  /** Shortening alone, if any later call can show that a preview was not enough. */
  strict: Outcome;
  skippedLines: number;
}

export interface Replay {
  mode: ReplayMode;
  threads: ThreadReplay[];
  unreadableFiles: number;
}

export interface ReplayInput {
  paths: readonly string[];
  mode: ReplayMode;
  settings: Settings;
  prices: Prices;
  preview: Previewer;
  onProgress?: (done: number, total: number) => void;
}

function leversOf(settings: Settings): Record<Exclude<Scenario, 'spill'>, Levers> {
  const sweep = { keepRecent: settings['longSessions.keepRecent'], sweepEdits: settings['longSessions.sweepEdits'] };
  const summary = { compactFromTokens: settings['longSessions.compactFromTokens'], charge: USUAL_SUMMARY };
  const maxRisk = settings['longSessions.maxRisk'];
  return {
    sweep: { maxRisk, sweep },
    summary: { maxRisk, summary },
    all: { maxRisk, sweep, summary },
    pessimistic: { maxRisk, sweep, summary: { ...summary, charge: PESSIMISTIC_SUMMARY } },
  };
}

function replayThread(path: string, thread: Thread, input: ReplayInput, seen: Set<string>): ThreadReplay {
  const isCopy = ({ usage: { id } }: PricedExchange): boolean => id !== undefined && seen.size === seen.add(id).size;
  const steps = stepsOf(priceExchanges(thread.exchanges, input.prices), input.preview, isCopy);
  const own = steps.filter((step) => !step.isCopy);
  const spill = simulate(steps, {});
  const levers = leversOf(input.settings);
  const run = (scenario: keyof typeof levers): Outcome =>
    input.mode === 'auto' && !thread.isSubagent ? simulate(steps, levers[scenario]) : spill;
  const requests = requestsOf(thread);
  return {
    session: requests.at(-1)?.session ?? path,
    requests,
    results: total(own, (step) => step.results),
    resultTokens: total(own, (step) => step.resultTokens),
    cutByHost: total(own, (step) => step.cutByHost),
    spills: own.flatMap((step) => step.spills),
    outcomes: { spill, sweep: run('sweep'), summary: run('summary'), all: run('all'), pessimistic: run('pessimistic') },
    strict: simulate(steps, { windowRequests: Number.POSITIVE_INFINITY }),
    skippedLines: thread.skippedLines,
  };
}

function threadIfReadable(path: string): Thread | undefined {
  try {
    return readThread(path);
  } catch {
    return undefined;
  }
}

/** Replays transcripts one at a time, keeping only their figures. */
export function replayTranscripts(input: ReplayInput): Replay {
  const { paths, mode, onProgress } = input;
  const seen = new Set<string>();
  const threads = paths.flatMap((path, done) => {
    onProgress?.(done, paths.length);
    const thread = threadIfReadable(path);
    return thread ? [replayThread(path, thread, input, seen)] : [];
  });
  return { mode, threads, unreadableFiles: paths.length - threads.length };
}
