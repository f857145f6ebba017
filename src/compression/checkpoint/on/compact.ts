import type { FeatureHandler } from '../../../core/contribution.ts';
import type { CompactEvent } from '../../../core/events.ts';
import { MINUTE_MS } from '../../../core/time.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { beforeSummary } from '../before-summary.ts';
import { readState } from '../session-state.ts';
import { situationOf } from '../situation.ts';

export const handle: FeatureHandler<CompactEvent, SessionRuntime> = ({ origin, trigger, can }, runtime, roomChars) => {
  if (!runtime.settings['checkpoints.enabled'] || origin.agent) return undefined;
  if (runtime.now() - (readState(runtime.home, origin.session).instructedAt ?? 0) < MINUTE_MS) return undefined;
  const { instructions } = beforeSummary(situationOf(runtime, origin), trigger, { ...can, maxContextChars: roomChars });
  return { op: 'checkpoint', text: instructions };
};
