import type { Runtime } from '../../config/runtime.ts';
import { sweepsUnasked } from '../../config/schema.ts';
import { percentOf, roundedUsd } from '../../core/figures.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { costOf, loadPrices, type Prices } from '../../cost/prices.ts';
import { outputRules } from '../../rules/output-rules.ts';
import type { ClientSetup, Listing, TranscriptReader } from '../../sessions/reader.ts';
import { usageOf } from '../../sessions/thread.ts';
import { fromEachTranscript, type Reading } from '../derived.ts';
import type { Lever } from '../savings/levers.ts';
import { briefListings, deferredTools, listingTokens } from './prefix.ts';
import { toRecording } from './recording.ts';
import type { Outcome, Scenario } from './run.ts';
import { simulate } from './simulate.ts';
import { type RecordedThread, toThreads } from './threads.ts';

export type Outcomes = Map<RecordedThread, Outcome>;

/** Recorded sessions, ready to be played under any scenario. */
export interface Replay {
  threads: RecordedThread[];
  prices: Prices;
  /** How the user has set up each host that has such settings. */
  clients: Map<TranscriptReader, ClientSetup | undefined>;
  /** The listings that Spillway would shorten. */
  brief: Set<Listing>;
  play(scenario: Scenario): Outcomes;
  /** On today's client, without Spillway. */
  baseline: Outcomes;
  sessions: number;
  requests: number;
  unpricedModels: string[];
}

export interface SavingFigures {
  saved_usd: number;
  bill_saved_pct: number;
  median_session_pct: number;
  /** The saving of the session that did worst; negative if it would have cost more. */
  worst_session_pct: number;
  worst_session?: { session: string; transcript: string; bill_usd: number; saved_usd: number };
}

/** Those of a scenario's levers that act on this host. The others' policies read the settings for themselves. */
export function leversOn(reader: TranscriptReader, { levers, settings }: Scenario): Lever[] {
  return levers.filter((lever) => {
    if (lever === 'sweeps') return reader.canSweep && sweepsUnasked(settings);
    if (lever === 'summaries') return reader.levers && settings['longSessions.mode'] === 'auto';
    return lever === 'shortening' || reader.levers;
  });
}

/** `pricedMs` gives every main thread a cache of that lifetime. `isKept` keeps the recordings for the next time. */
export function openReplay(
  runtime: Runtime,
  reading: Reading,
  { pricedMs, isKept }: { pricedMs?: number; isKept?: boolean },
): Replay {
  const { home, env, project, settings } = runtime;
  const prices = loadPrices(home);
  const keep = isKept
    ? { name: 'recordings', method: fingerprint(JSON.stringify([settings, outputRules(runtime)])) }
    : undefined;
  const recordings = fromEachTranscript(runtime, reading, (source) => toRecording(runtime, source), keep);
  const threads = toThreads(recordings, prices);
  const readers = [...new Set(threads.map(({ reader }) => reader))];
  const clients = new Map(readers.map((reader) => [reader, reader.levers?.setup(env, project.root)]));
  const repriced = pricedMs && { cacheLifetimeMs: pricedMs, isLifetimeChosen: false };
  const [deferred, brief] = [deferredTools(threads, settings), briefListings(threads, runtime)];
  const playThread = (thread: RecordedThread, scenario: Scenario): Outcome => {
    const [levers, own] = [leversOn(thread.reader, scenario), clients.get(thread.reader)];
    const trim = {
      tools: levers.includes('deferred_tools') ? { ...deferred.get(thread) } : {},
      listingTokens: levers.includes('brief_listings') ? listingTokens(thread, brief) : 0,
    };
    return simulate({ ...scenario, thread, levers, trim, client: own && { ...own, ...repriced, ...scenario.client } });
  };
  const play = (scenario: Scenario): Outcomes => new Map(threads.map((each) => [each, playThread(each, scenario)]));
  const usages = threads.flatMap(({ ownSteps, sideRequests }) => usageOf({ requests: ownSteps, sideRequests }));
  const unpriced = usages.filter((usage) => costOf(prices, usage) === undefined).map(({ model }) => model);
  return {
    ...{ threads, prices, clients, brief, play },
    baseline: play({ levers: [], settings }),
    sessions: new Set(threads.filter(({ steps }) => steps.length > 0).map(({ session }) => session)).size,
    requests: usages.length,
    unpricedModels: [...new Set(unpriced)].sort(),
  };
}

export function costOfAll(outcomes: Outcomes, threads: readonly RecordedThread[] = [...outcomes.keys()]): number {
  return total(threads, (thread) => outcomes.get(thread)?.costUsd ?? 0);
}

/** What a scenario saves against today's client: pooled, and session by session. */
export function savingFigures({ threads, baseline }: Replay, outcomes: Outcomes): SavingFigures {
  const sessions = [...groupedBy(threads, ({ session }) => session)]
    .map(([session, own]) => {
      const bill = costOfAll(baseline, own);
      return { session, transcript: own[0]?.path ?? '', bill, saved: bill - costOfAll(outcomes, own) };
    })
    .filter(({ bill }) => bill > 0)
    .sort((a, b) => a.saved / a.bill - b.saved / b.bill);
  const [worst, median] = [sessions[0], sessions[Math.floor((sessions.length - 1) / 2)]];
  const savedUsd = total(sessions, ({ saved }) => saved);
  return {
    saved_usd: roundedUsd(savedUsd),
    bill_saved_pct: percentOf(savedUsd, costOfAll(baseline)),
    median_session_pct: median ? percentOf(median.saved, median.bill) : 0,
    worst_session_pct: worst ? percentOf(worst.saved, worst.bill) : 0,
    worst_session: worst && {
      ...{ session: worst.session, transcript: worst.transcript },
      ...{ bill_usd: roundedUsd(worst.bill), saved_usd: roundedUsd(worst.saved) },
    },
  };
}
