import { setTimeout as sleep } from 'node:timers/promises';
import { transcriptBytes } from '../../../compression/checkpoint/dialogue.ts';
import { updateState } from '../../../compression/checkpoint/session-state.ts';
import { followThread } from '../../../compression/live-thread.ts';
import { chooseSweep, WARM_SWEEP_FROM_TOKENS } from '../../../compression/policy/sweep.ts';
import { MIN_WEIGHED_TOKENS } from '../../../compression/sweep/advise.ts';
import { weighThread } from '../../../compression/sweep/due.ts';
import { sweptFiles } from '../../../compression/sweep/stub.ts';
import { carryOutSweep } from '../../../compression/sweep/sweep.ts';
import type { Origin } from '../../../core/events.ts';
import { counted, shortFigure } from '../../../core/figures.ts';
import { SHORTEST_CACHE_MS } from '../../../core/time.ts';
import { SWEEP_RULE } from '../../../cost/record-levers.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { recordInLedger } from '../../../store/ledger.ts';
import { capabilities } from '../capabilities.ts';
import type { Answer, Ask } from '../mod/protocol.ts';
import { COMPACTS_AT_TOKENS } from '../prefix.ts';
import { conversationOf, sweptRows, withRecordedFacts } from '../swept-rows.ts';
import { contextSize } from '../transcript/context-size.ts';
import { type LiveSession, readLiveSession, withOwnTranscript } from './live-session.ts';

/** Few requests add more than this to a context, which says how long a small one can go unweighed. */
const TOKENS_PER_REQUEST = 10_000;
const MIN_REQUESTS_UNWEIGHED = 3;
const TRANSCRIPT_WAIT = { tries: 4, everyMs: 400 };

/** Whether the history should change before this thread's next request, and when to ask again. */
export function weigh(runtime: SessionRuntime, given: Origin, clock: Ask<'weigh'>): Answer<'weigh'> {
  const { settings } = runtime;
  const origin = withOwnTranscript(given);
  const tokens = transcriptBytes(runtime, origin) > 0 ? contextSize(origin.transcript ?? '') : 0;
  const summaryFrom = settings['longSessions.mode'] === 'auto' ? settings['longSessions.compactFromTokens'] : undefined;
  const warmFrom = Math.min(WARM_SWEEP_FROM_TOKENS, summaryFrom ?? WARM_SWEEP_FROM_TOKENS);
  const askAfterRequests = Math.max(MIN_REQUESTS_UNWEIGHED, Math.floor((warmFrom - tokens) / TOKENS_PER_REQUEST));
  const mayBeCold = clock.now - (clock.cachedAt ?? 0) >= SHORTEST_CACHE_MS;
  const live =
    tokens >= Math.min(warmFrom, mayBeCold ? MIN_WEIGHED_TOKENS : warmFrom) && readLiveSession(runtime, given);
  if (!live) return { isDue: false, askAfterRequests };
  const thread = followThread(runtime, live.origin, live.requests, clock);
  const { action } = weighThread(runtime, live.origin, { ...live, thread }, clock);
  return { isDue: action !== 'carry-on', askAfterRequests };
}

/**
 * Only the transcript shows what hangs on a row, and the client writes it in batches. So a sweep waits for the last result,
 * and for whatever came just after it, such as a prompt that the user typed while the tool ran.
 */
async function caughtUp(runtime: SessionRuntime, origin: Origin, callId?: string): Promise<LiveSession | undefined> {
  for (let tried = 1; ; tried++) {
    await sleep(TRANSCRIPT_WAIT.everyMs);
    const live = readLiveSession(runtime, origin);
    const isThere = live?.messages.some(({ results }) => results.some((result) => result.callId === callId));
    if (isThere || callId === undefined || tried === TRANSCRIPT_WAIT.tries) return live;
  }
}

/** Answers a compaction with a swept conversation: when the user asked for that, or when the policy calls for it. */
export async function sweep(runtime: SessionRuntime, given: Origin, ask: Ask<'sweep'>): Promise<Answer<'sweep'>> {
  const { home, settings } = runtime;
  const { rows, cause, way } = ask;
  const live = await caughtUp(runtime, given, rows.flatMap(({ toolResults = [] }) => toolResults).at(-1)?.tool_use_id);
  if (!live) return { notice: 'Nothing was swept: the session has no transcript to check the result against.' };
  const { origin } = live;
  const messages = withRecordedFacts(conversationOf(rows), live.messages);
  const thread = followThread(runtime, origin, live.requests, ask);
  const sweepable = way ? messages : [];
  const { action, plan } =
    cause === 'user'
      ? { action: 'sweep', plan: chooseSweep(sweepable, { settings, model: origin.model }) }
      : weighThread(runtime, origin, { thread, messages: sweepable }, { ...ask, hostIsCompacting: cause === 'host' });
  // After a compaction or a rewind, the size that the policy went by is out of date until the next request.
  if (action === 'compact') return { isSummaryDue: live.messages.some((each) => each === live.requests.at(-1)?.reply) };
  if (!way) return { notice: 'Nothing was swept: the agent would have no way to get it back.' };
  if (!plan?.items.length) {
    const recent = settings['longSessions.keepRecent'];
    return { notice: `Nothing to sweep: no large result is older than the last ${recent} replies.` };
  }
  const compactsAt = Math.min(ask.compactsAt ?? COMPACTS_AT_TOKENS, COMPACTS_AT_TOKENS);
  const job = { origin, thread, messages: live.messages, plan, can: capabilities(way), compactsAt };
  const swept = carryOutSweep(runtime, job, (stubs) => {
    const rebuilt = sweptRows(rows, stubs, live);
    if (!origin.agent) updateState(home, origin.session, { isSweeping: true });
    return rebuilt;
  });
  const freed = shortFigure(plan.freedTokens + thread.state.thinkingTokens);
  return {
    rows: swept,
    files: sweptFiles(conversationOf(swept.flatMap((row) => (typeof row === 'number' ? (rows[row] ?? []) : row)))),
    notice: `Swept ${counted(plan.items.length, 'old result and input', 'old results and inputs')} to the store${origin.agent ? ' in a subagent' : ''}: about ${freed} tokens less in each request.`,
  };
}

export function filesSweptEarlier(runtime: SessionRuntime, origin: Origin): Answer<'sweptFiles'> {
  return { files: sweptFiles(readLiveSession(runtime, origin)?.messages ?? []) };
}

export function chargeReread(runtime: SessionRuntime, origin: Origin, { callId, tokens }: Ask<'reread'>): object {
  const entry = { op: 'fetch-back', callId, tool: 'Read', rule: SWEEP_RULE, baseline: 0, returned: tokens } as const;
  recordInLedger(runtime, withOwnTranscript(origin), entry);
  return {};
}
