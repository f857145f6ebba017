import type { Origin } from '../../core/events.ts';
import { dollars, shortFigure } from '../../core/figures.ts';
import { presentContext } from '../../sessions/conversation.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { toThread } from '../../sessions/thread.ts';
import { readSession, transcriptBytes } from '../checkpoint/dialogue.ts';
import { readState, updateState } from '../checkpoint/session-state.ts';
import { type CacheClock, followThread } from '../live-thread.ts';
import type { LongSessionDecision } from '../policy/decide.ts';
import { weighThread } from './due.ts';
import { type HostLimits, hasBand, isSavePoint, saveBand } from './save-point.ts';

/** A smaller context is not worth the time that it takes to read its transcript. */
export const MIN_WEIGHED_TOKENS = 30_000;

export type AdviceQuestion = HostLimits & Partial<CacheClock>;

export interface Advice {
  /** For the user. It costs no tokens. */
  notice?: string;
}

function forecast(tokens: number, decision: LongSessionDecision): string {
  const { contextTokensAfter, expectedSaving, horizonRequests } = decision;
  const sizes = `from ${shortFigure(tokens)} to about ${shortFigure(contextTokensAfter)} tokens`;
  return `${sizes}, saving an estimated ${dollars(expectedSaving)} over the next ${horizonRequests} requests`;
}

/** Says what, if anything, the user might do about the context between two turns. A context gets one offer. */
export function adviseBetweenTurns(runtime: SessionRuntime, origin: Origin, host: AdviceQuestion): Advice {
  const { home, settings, reader } = runtime;
  const mode = settings['longSessions.mode'];
  const isReadable = mode !== 'off' && transcriptBytes(runtime, origin) > 0;
  const tokens = (isReadable && reader?.contextSize?.(origin.transcript ?? '')) || 0;
  const band = saveBand(settings, host);
  const { offered = [], waiting } = readState(home, origin.session);
  const from = Math.min(MIN_WEIGHED_TOKENS, band[0]);
  if (tokens === 0 || tokens < from || waiting === 'save' || offered.length > 0) return {};
  const transcript = readSession(runtime, origin);
  if (!transcript) return {};

  const { messages, model } = presentContext(transcript);
  const thread = followThread(runtime, origin, toThread(transcript).requests, host);
  const moment = { now: host.now ?? runtime.now() };
  const decision = weighThread(runtime, { ...origin, model }, { thread, messages: [] }, moment);
  const offer = (notice: string): Advice => {
    updateState(home, origin.session, { offered: ['offer'] });
    return { notice };
  };
  if (decision.action === 'compact' && settings.suggestFrom >= 0 && !hasBand(settings))
    return offer(`/spillway:save would take this context ${forecast(tokens, decision)}.`);
  if (isSavePoint(tokens, band, messages))
    return offer(`The context holds ${shortFigure(tokens)} tokens. This is a good point for /spillway:save.`);
  return {};
}
