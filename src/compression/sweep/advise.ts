import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { dollars, shortFigure } from '../../core/figures.ts';
import { readableTranscript, readContextRows, readingStart } from '../../hosts/claude-code/context-rows.ts';
import { readConversation } from '../../hosts/claude-code/conversation.ts';
import { contextSize } from '../../hosts/claude-code/transcript/context-size.ts';
import { readState, updateState } from '../checkpoint/session-state.ts';
import type { LongSessionDecision } from '../policy/decide.ts';
import { planSweep } from './plan.ts';
import { type HostLimits, hasBand, isSavePoint, saveBand } from './save-point.ts';
import { cacheOf, pricedRequests, weighSession } from './weigh.ts';

/** A smaller context is not worth the time that it takes to read its transcript. */
const MIN_WEIGHED_TOKENS = 50_000;

export interface Advice {
  /** What `auto` does now. */
  action?: 'sweep' | 'compact';
  /** For the user. It costs no tokens. */
  notice?: string;
  /** When the prompt cache lapses, which makes any change cheaper and so is worth another look. */
  coldInMs?: number;
}

function forecast(
  tokens: number,
  { contextTokensAfter, expectedSaving, horizonRequests }: LongSessionDecision,
): string {
  const sizes = `from ${shortFigure(tokens)} to about ${shortFigure(contextTokensAfter)} tokens`;
  return `${sizes}, saving an estimated ${dollars(expectedSaving)} over the next ${horizonRequests} requests`;
}

/** Says what, if anything, to do about the context between two turns. `canAct` is false where only the user can. */
export function adviseBetweenTurns(runtime: Runtime, origin: Origin, host: HostLimits & { canAct: boolean }): Advice {
  const { home, settings } = runtime;
  const transcript = readableTranscript(origin);
  const tokens = transcript && settings['longSessions.mode'] !== 'off' ? contextSize(transcript) : 0;
  const band = saveBand(settings, host);
  if (!transcript || tokens === 0 || tokens < Math.min(MIN_WEIGHED_TOKENS, band[0])) return {};
  const { offered = [], waiting } = readState(home, origin.session);
  const isAuto = host.canAct && settings['longSessions.mode'] === 'auto';
  if (waiting === 'save' || (!isAuto && offered.includes('save'))) return {};

  const rows = readContextRows(transcript, readingStart(transcript));
  const messages = readConversation(transcript, rows.from);
  const requests = pricedRequests(runtime, transcript);
  const plan = host.canAct ? planSweep(messages, rows, settings) : { items: [], freedTokens: 0 };
  const decision = weighSession(runtime, origin.session, requests, plan);
  const offer = (kind: string, notice: string): Advice => {
    if (offered.includes(kind)) return {};
    updateState(home, origin.session, { offered: [...offered, kind] });
    return { notice };
  };
  if (isAuto && decision && decision.action !== 'carry-on') {
    updateState(home, origin.session, { actedAfter: requests.length });
    const doing = decision.action === 'sweep' ? 'Sweeping' : 'Compacting';
    return { action: decision.action, notice: `${doing} ${forecast(tokens, decision)}.` };
  }
  if (decision?.action === 'compact' && settings.suggestFrom >= 0 && !hasBand(settings))
    return offer('save', `/spillway:save would take this context ${forecast(tokens, decision)}.`);
  if (!offered.includes('save') && isSavePoint(tokens, band, messages))
    return offer('save', `The context holds ${shortFigure(tokens)} tokens. This is a good point for /spillway:save.`);
  if (decision?.action === 'sweep')
    return offer('sweep', `/spillway:sweep would take this context ${forecast(tokens, decision)}.`);
  const { ageMs, lifetimeMs } = cacheOf(requests, runtime.now());
  return ageMs < lifetimeMs ? { coldInMs: lifetimeMs - ageMs } : {};
}
