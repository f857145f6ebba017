import type { FeatureHandler } from '../../../core/contribution.ts';
import type { TurnEndEvent } from '../../../core/events.ts';
import { signed } from '../../../core/notices.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { adviseBetweenTurns } from '../advise.ts';

/** A host that can sweep knows its own limits, and asks for advice by itself. */
export const handle: FeatureHandler<TurnEndEvent, SessionRuntime> = ({ origin, can }, runtime) => {
  if (can.sweep || origin.agent) return undefined;
  const { notice } = adviseBetweenTurns(runtime, origin, {});
  return { op: 'notice', notice: notice && signed(notice) };
};
