import type { Runtime } from '../../../config/runtime.ts';
import type { FeatureHandler } from '../../../core/contribution.ts';
import type { TurnEndEvent } from '../../../core/events.ts';
import { adviseBetweenTurns } from '../advise.ts';

/** The mod, where it runs, knows the host's limits and can sweep, so it gives the advice instead. */
export const handle: FeatureHandler<TurnEndEvent, Runtime> = ({ origin }, runtime) => {
  if (runtime.env.SPILLWAY_MOD || origin.agent) return undefined;
  const { notice } = adviseBetweenTurns(runtime, origin, { canAct: false });
  return { op: 'notice', notice: notice && `Spillway: ${notice}` };
};
