import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { Message } from '../../sessions/message.ts';
import { type LiveThread, saveThread } from '../live-thread.ts';
import { decideLongSession, type LongSessionDecision, type Moment } from '../policy/decide.ts';
import { chooseSweep, notePlan, type SweepPlan } from '../policy/sweep.ts';

/**
 * Puts a live thread to the policy that `replay` uses. A plan takes time to make, so it is made only when the running
 * estimate calls for a sweep, and the policy is then asked again.
 */
export function weighThread(
  runtime: Runtime,
  origin: Origin,
  { thread, messages }: { thread: LiveThread; messages: readonly Message[] },
  moment: Omit<Moment, 'isSubagent'>,
): LongSessionDecision & { plan?: SweepPlan } {
  const { settings } = runtime;
  const when = { ...moment, isSubagent: origin.agent !== undefined };
  const estimate = decideLongSession(thread.state, when, settings);
  if (estimate.action !== 'sweep') return estimate;
  const plan = chooseSweep(messages, { settings, model: origin.model });
  const state = notePlan(thread.state, plan);
  saveThread(runtime, origin, { ...thread, state });
  const decision = decideLongSession(state, when, settings);
  return decision.action === 'sweep' ? { ...decision, plan } : decision;
}
