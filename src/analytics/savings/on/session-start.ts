import type { Runtime } from '../../../config/runtime.ts';
import type { FeatureHandler, SessionStartEvent } from '../../../core/events.ts';
import { recordInLedger } from '../../../store/ledger.ts';

/** Every held-out session has a row. Without this one, short treated sessions would have none and skew the comparison. */
export const handle: FeatureHandler<SessionStartEvent, Runtime> = ({ origin }, runtime) => {
  if (runtime.settings.holdout > 0) recordInLedger(runtime, origin, { op: 'treated', baseline: 0, returned: 0 });
  return undefined;
};
