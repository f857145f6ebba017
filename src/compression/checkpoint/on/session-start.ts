import type { FeatureHandler } from '../../../core/contribution.ts';
import type { SessionStartEvent } from '../../../core/events.ts';
import { signed } from '../../../core/notices.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { beforeSummary } from '../before-summary.ts';
import { checkpointNotice } from '../notice.ts';
import { readState, takeRestoration } from '../session-state.ts';
import { situationOf } from '../situation.ts';
import { readCheckpoint } from '../store.ts';

export const handle: FeatureHandler<SessionStartEvent, SessionRuntime> = ({ origin, source, can }, runtime) => {
  const { home, settings } = runtime;
  if (source !== 'compact' || !settings['checkpoints.enabled'] || origin.agent) return undefined;
  // Nothing was set aside if the host did not announce the compaction, or if that hook failed.
  if (readState(home, origin.session).restore === undefined) beforeSummary(situationOf(runtime, origin), 'auto', can);
  const { checkpoint, instructedAt } = readState(home, origin.session);
  const text = takeRestoration(home, origin.session);
  // Only a host whose transcript we read has the rehydrate command that the notice names.
  const isOursToTell = text && checkpoint && instructedAt === undefined && runtime.reader;
  const notice = isOursToTell ? signed(checkpointNotice(runtime, origin, readCheckpoint(checkpoint), true)) : undefined;
  return { op: 'checkpoint', text, notice };
};
