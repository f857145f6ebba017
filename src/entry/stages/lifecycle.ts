import { takeSweepMark } from '../../compression/checkpoint/session-state.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { LifecycleEvent } from '../../core/events.ts';
import type { Features } from '../../pipeline/contributions.ts';
import { onLifecycle } from '../../pipeline/on-lifecycle.ts';

const FEATURES = import.meta.glob<Features<LifecycleEvent>[string]>(
  '../../**/on/{session-start,compact,compacted,turn-end,session-end}.ts',
  { eager: true },
);

/**
 * The host reports a sweep as a compaction, but it forgets nothing, so the context goes on as it does on a resume. Only
 * a summary is announced beforehand, which clears the mark of a sweep whose end went unreported.
 */
function withSweepAsResume(event: LifecycleEvent, { home }: Runtime): LifecycleEvent {
  if (event.origin.agent || (event.kind !== 'session-start' && event.kind !== 'compact')) return event;
  const wasSwept = takeSweepMark(home, event.origin.session);
  return wasSwept && event.kind === 'session-start' && event.source === 'compact'
    ? { ...event, source: 'resume' }
    : event;
}

export function lifecycleStage(event: LifecycleEvent, runtime: Runtime): Decision {
  const interested = Object.entries(FEATURES).filter(([path]) => path.endsWith(`/on/${event.kind}.ts`));
  return onLifecycle(withSweepAsResume(event, runtime), runtime, Object.fromEntries(interested));
}
