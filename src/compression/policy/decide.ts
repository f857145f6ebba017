import type { Settings } from '../../config/schema.ts';
import type { ThreadState } from '../../cost/thread-state.ts';
import type { Change } from './change.ts';
import { expectedGain, horizonRequests, weighSummary } from './summary.ts';
import { weighSweep } from './sweep.ts';

/** A context gets this many requests of real work before it is changed again. */
const MIN_REQUESTS_BETWEEN = 15;

export type LongSessionSettings = Pick<
  Settings,
  'longSessions.mode' | 'longSessions.maxRisk' | 'longSessions.compactFromTokens'
>;

export interface Moment {
  now: number;
  /** The host is compacting now, so carrying on is no choice, and `compact` means letting it. */
  hostIsCompacting?: boolean;
  /** A subagent is swept, but never summarised early. */
  isSubagent?: boolean;
}

export interface LongSessionDecision {
  action: 'carry-on' | 'sweep' | 'compact';
  /** In dollars, against carrying on, net of every cost, over `horizonRequests`. */
  expectedSaving: number;
  horizonRequests: number;
  /** The size of the context once the agent is back at work. */
  contextTokensAfter: number;
}

/**
 * Says what to do about the context before a request. In the mode `suggest` the answer is what `auto` would do, for the
 * caller to offer. A `sweep` rests on an estimate until `notePlan` has been called, so make the plan and ask again.
 */
export function decideLongSession(
  state: ThreadState,
  { now, hostIsCompacting = false, isSubagent = false }: Moment,
  settings: LongSessionSettings,
): LongSessionDecision {
  const mode = settings['longSessions.mode'];
  const sweep = weighSweep(state, now, hostIsCompacting);
  const summary = weighSummary(state, now, settings['longSessions.compactFromTokens']);
  const saving = (change: Change): number => expectedGain(state, change.contextTokensAfter) - change.costUsd;
  const decision = (change?: Change): LongSessionDecision => ({
    action: change?.action ?? 'carry-on',
    expectedSaving: change ? saving(change) : 0,
    horizonRequests: horizonRequests(state),
    contextTokensAfter: Math.round(change?.contextTokensAfter ?? state.contextTokens),
  });

  const mayChange = mode !== 'off' && (state.requestsSinceChange ?? MIN_REQUESTS_BETWEEN) >= MIN_REQUESTS_BETWEEN;
  if (hostIsCompacting) {
    const isPreferred = mode === 'sweep' || (mode === 'auto' && saving(sweep) >= saving(summary));
    return decision(mayChange && sweep.isDue && isPreferred ? sweep : summary);
  }
  const [best] = (mode === 'sweep' || isSubagent ? [sweep] : [sweep, summary])
    .filter(({ isDue, costUsd }) => mayChange && isDue && costUsd <= settings['longSessions.maxRisk'] * state.spentUsd)
    .sort((a, b) => saving(b) - saving(a));
  return decision(best);
}
