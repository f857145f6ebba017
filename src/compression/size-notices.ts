import type { Settings } from '../config/schema.ts';
import type { FeatureHandler, Origin, PromptEvent, TurnEndEvent } from '../core/events.ts';
import { dollars, shortFigure, wholeFigure } from '../core/figures.ts';
import { total } from '../core/lists.ts';
import { signed } from '../core/notices.ts';
import {
  CACHED_PREFIX_SHARE,
  contextAfterSummary,
  rewriteCost,
  SUMMARY_REREADING,
  summaryCost,
} from '../cost/costs.ts';
import { likelyRates, loadPrices } from '../cost/prices.ts';
import { requestFacts } from '../cost/request-facts.ts';
import type { RequestFacts } from '../cost/thread-state.ts';
import type { SessionRuntime, Transcript } from '../sessions/reader.ts';
import { presentContext, toThread } from '../sessions/thread.ts';
import { STATE_FILE } from './checkpoint/workspace.ts';
import { readSession, transcriptBytes } from './dialogue.ts';
import { readState, updateState } from './session-state.ts';
import { toolUsesOf } from './tool-uses.ts';

// Everything that the user is told about the size of their context. None of it goes to the model.

/** Below this, a fresh start and the reading that follows it cost about as much as the cache write that they avoid. */
const FRESH_START_FROM_TOKENS = 100_000;
const MILESTONE =
  /\bgit (?:-C \S+ )?(?:commit|merge|push|tag)\b(?![-\w]| +(?:-l|--list)\b)|\bgh pr merge\b|(?:^|[ /:])deploy(?:\.sh)?(?: |$)/;

export function pricedRequests({ home }: SessionRuntime, transcript: Transcript | undefined): RequestFacts[] {
  const prices = loadPrices(home);
  const facts: RequestFacts[] = [];
  for (const request of transcript ? toThread(transcript).requests : [])
    facts.push(requestFacts(request, likelyRates(prices, request.usage), facts.at(-1)?.cacheLifetimeMs ?? 0));
  return facts;
}

function contextTokensOf(runtime: SessionRuntime, origin: Origin): number {
  const isReadable = !origin.agent && transcriptBytes(runtime, origin) > 0;
  return (isReadable && runtime.reader?.contextSize?.(origin.transcript ?? '')) || 0;
}

/** `notice` is not asked again once it has given a text under this key. */
function once(
  { home }: SessionRuntime,
  { session }: Origin,
  key: string,
  notice: () => string | false,
): string | undefined {
  const { offered = [] } = readState(home, session);
  const text = !offered.includes(key) && notice();
  if (text) updateState(home, session, { offered: [...offered, key] });
  return text || undefined;
}

/** What a summary would have saved by now, had it come when this context passed `fromTokens`. */
function missedSaving(requests: readonly RequestFacts[], fromTokens: number): number {
  const since = requests.slice(requests.findLastIndex(({ inputTokens }) => inputTokens < fromTokens) + 1);
  if (!since[0]) return 0;
  const { inputTokens: contextTokens, prices } = since[0];
  const prefixTokens = requests[0]?.inputTokens ?? 0;
  const after = contextAfterSummary(prefixTokens, SUMMARY_REREADING);
  const cost =
    summaryCost({ contextTokens, prefixTokens, isWarm: true }, prices, SUMMARY_REREADING) +
    rewriteCost(after - CACHED_PREFIX_SHARE * prefixTokens, prices);
  const isCold = ({ startedAt }: RequestFacts, at: number): boolean =>
    startedAt - (since[at - 1]?.startedAt ?? startedAt) > (since[at - 1]?.cacheLifetimeMs ?? 0);
  const carrying = since.map((request, at) => request.prices[isCold(request, at) ? 'cacheWrite' : 'cacheRead']);
  return (contextTokens - after) * total(carrying, (price) => price) - cost;
}

/** Inside the band that the user set, the offer waits until the work since they last spoke has reached a milestone. */
function isSavePoint(tokens: number, { suggestTo }: Settings, transcript: Transcript | undefined): boolean {
  const { messages = [] } = transcript ? presentContext(transcript) : {};
  return (
    tokens >= suggestTo ||
    toolUsesOf(messages.slice(messages.findLastIndex(({ typed }) => typed) + 1)).some(
      ({ kind, command = '', path = '', result }) =>
        !result.isError && (MILESTONE.test(command) || (kind === 'edit' && STATE_FILE.test(path))),
    )
  );
}

/** An offer between two turns. `canBeAuto`: the mode `auto` would move this host's threshold. */
export function offerBetweenTurns(runtime: SessionRuntime, origin: Origin, canBeAuto: boolean): string | undefined {
  const { settings } = runtime;
  const { 'longSessions.mode': mode, 'longSessions.compactFromTokens': fromTokens, suggestFrom, suggestTo } = settings;
  const tokens = mode === 'off' ? 0 : contextTokensOf(runtime, origin);
  const saveFrom = suggestFrom || suggestTo;
  const offerSave = (): string | false =>
    isSavePoint(tokens, settings, readSession(runtime, origin)) &&
    `The context holds ${shortFigure(tokens)} tokens. This is a good point for /spillway:save.`;
  const offerSummary = (): string | false => {
    const saving = missedSaving(pricedRequests(runtime, readSession(runtime, origin)), fromTokens);
    const step = canBeAuto
      ? 'To have that from now on: /spillway settings set longSessions.mode auto'
      : '/compact makes one now';
    return (
      saving >= 0.01 &&
      `A summary at ${shortFigure(fromTokens)} tokens would have saved about ${dollars(saving)} by now. ${step} (a summary loses detail, and earlier /rewind points after a resume).`
    );
  };
  if (tokens >= fromTokens && !(canBeAuto && mode === 'auto')) {
    const offer = once(runtime, origin, 'summary', offerSummary);
    if (offer) return offer;
  }
  return saveFrom > 0 && tokens >= saveFrom ? once(runtime, origin, 'save', offerSave) : undefined;
}

/**
 * What the next prompt costs now that the cache has expired. It is said once in a context, and again at a resume, where
 * only the transcript tells whether it has.
 */
export function coldCacheNotice(runtime: SessionRuntime, origin: Origin, resumedAt?: number): string | undefined {
  const tokens = runtime.settings['longSessions.mode'] === 'off' ? 0 : contextTokensOf(runtime, origin);
  const latest = tokens >= FRESH_START_FROM_TOKENS && pricedRequests(runtime, readSession(runtime, origin)).at(-1);
  if (!latest) return undefined;
  const notice = `The cache has expired, so your next prompt pays for all ${shortFigure(tokens)} tokens again: about ${dollars(tokens * latest.prices.cacheWrite)} at API prices. /spillway:fresh carries on in a new session from notes, and leaves this one whole.`;
  if (resumedAt === undefined) return once(runtime, origin, 'cold', () => notice);
  return resumedAt - latest.startedAt > latest.cacheLifetimeMs ? notice : undefined;
}

export const warnOfSize: FeatureHandler<PromptEvent, SessionRuntime> = ({ origin }, runtime) => {
  const threshold = runtime.settings['analytics.warningTokens'];
  const tokens = threshold > 0 ? contextTokensOf(runtime, origin) : 0;
  if (tokens <= threshold) return undefined;
  const text = `The context holds ${wholeFigure(tokens)} tokens, past analytics.warningTokens (${wholeFigure(threshold)}). Every request pays for all of it. /clear between tasks or /compact makes it smaller.`;
  return { op: 'notice', notice: once(runtime, origin, 'size', () => signed(text)) };
};

export const offerAtTurnEnd: FeatureHandler<TurnEndEvent, SessionRuntime> = ({ origin, can }, runtime) => {
  const notice = can.asksForNotes ? undefined : offerBetweenTurns(runtime, origin, false);
  return { op: 'notice', notice: notice && signed(notice) };
};
