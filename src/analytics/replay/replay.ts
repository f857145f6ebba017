import type { Settings } from '../../config/schema.ts';
import { total } from '../../core/lists.ts';
import type { RequestUsage } from '../../core/usage.ts';
import { costOf, likelyCost, type Prices } from '../../cost/prices.ts';
import type { Transcript, TranscriptReader } from '../../sessions/reader.ts';
import { addRequest, type RequestSet } from '../../sessions/request-set.ts';
import { distinctRequests, toThread, usageOf } from '../../sessions/thread.ts';
import { type DeferralFacts, type DeferralOutcome, deferralFacts, replayDeferral } from './deferral.ts';
import type { Previewer } from './recorded-result.ts';
import { withinReach } from './scenarios.ts';
import { simulate } from './simulate.ts';
import type { Outcome, Scenario } from './simulation.ts';
import { type Spill, type Step, toSteps } from './steps.ts';

export interface ThreadReplay<Name extends string> {
  session: string;
  results: number;
  resultTokens: number;
  cutByHost: number;
  spills: Spill[];
  outcomes: Record<Name, Outcome>;
  deferral?: DeferralOutcome;
  skippedLines: number;
}

export interface Replay<Name extends string> {
  threads: ThreadReplay<Name>[];
  /** What each session paid, each request counted once. */
  bills: Map<string, number>;
  requests: number;
  unpricedModels: string[];
  unreadableFiles: number;
}

export interface Source {
  reader: TranscriptReader;
  path: string;
}

export interface ReplayInput {
  sources: readonly Source[];
  settings: Settings;
  prices: Prices;
  previewerFor: (reader: TranscriptReader) => Previewer;
  onProgress?: (done: number, total: number) => void;
  /** For a caller that takes more from each transcript while it is in memory. */
  onThread?: (steps: readonly Step[], transcript: Transcript) => void;
}

function readIfReadable(reader: TranscriptReader, path: string): Transcript | undefined {
  try {
    return reader.read(path);
  } catch {
    return undefined;
  }
}

function priceSessions(
  requests: readonly RequestUsage[],
  prices: Prices,
): Pick<Replay<string>, 'bills' | 'unpricedModels'> {
  const bills = new Map<string, number>();
  const unpriced = new Set<string>();
  for (const usage of requests) {
    const { session = '', model } = usage;
    bills.set(session, (bills.get(session) ?? 0) + likelyCost(prices, usage));
    if (costOf(prices, usage) === undefined) unpriced.add(model);
  }
  return { bills, unpricedModels: [...unpriced].sort() };
}

/** Scenarios that come to the same under the user's settings are played once. */
function simulateAll<Name extends string>(
  steps: readonly Step[],
  isSubagent: boolean,
  reader: TranscriptReader,
  scenarios: Record<Name, Scenario>,
): Record<Name, Outcome> {
  const played = new Map<string, Outcome>();
  const outcomes = Object.entries<Scenario>(scenarios).map(([name, wanted]) => {
    const scenario = { ...wanted, settings: withinReach(wanted.settings, [reader]) };
    const key = JSON.stringify(scenario);
    if (!played.has(key)) played.set(key, simulate(steps, isSubagent, scenario));
    return [name, played.get(key)];
  });
  return Object.fromEntries(outcomes);
}

/** Replays transcripts one at a time under each scenario, keeping only their figures. */
export function replayTranscripts<Name extends string>(
  input: ReplayInput,
  scenariosFor: (reader: TranscriptReader) => Record<Name, Scenario>,
): Replay<Name> {
  const { sources, prices } = input;
  const seen: RequestSet = new Map();
  const owners = new Map<RequestUsage, string>();
  const deferrals = new Map<ThreadReplay<Name>, DeferralFacts>();
  const threads = sources.flatMap(({ reader, path }, done) => {
    input.onProgress?.(done, sources.length);
    const transcript = readIfReadable(reader, path);
    if (!transcript) return [];
    const thread = toThread(transcript);
    const steps = toSteps(
      thread.requests,
      { prices, preview: input.previewerFor(reader) },
      ({ usage }) => addRequest(seen, usage) !== 'new',
    );
    input.onThread?.(steps, transcript);
    const own = steps.filter(({ isCopy }) => !isCopy);
    const session = usageOf(thread).at(-1)?.session ?? path;
    for (const usage of usageOf(thread)) owners.set(usage, session);
    const outcomes = simulateAll(steps, thread.isSubagent, reader, scenariosFor(reader));
    const replayed: ThreadReplay<Name> = {
      session,
      results: total(own, (step) => step.results),
      resultTokens: total(own, (step) => step.resultTokens),
      cutByHost: total(own, (step) => step.cutByHost),
      spills: own.flatMap((step) => step.spills),
      outcomes,
      skippedLines: thread.skippedLines,
    };
    const facts = reader.levers && deferralFacts(steps, transcript, reader.levers);
    if (facts) deferrals.set(replayed, facts);
    return [replayed];
  });
  const deferred = replayDeferral([...deferrals.values()], input.settings);
  for (const [thread, facts] of deferrals) thread.deferral = deferred.get(facts);
  const requests = distinctRequests(owners.keys()).map((usage) => ({ ...usage, session: owners.get(usage) }));
  const unreadableFiles = sources.length - threads.length;
  return { threads, requests: requests.length, unreadableFiles, ...priceSessions(requests, input.prices) };
}
