import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { LifecycleEvent } from '../../core/events.ts';
import type { Features } from '../../pipeline/contributions.ts';
import { onLifecycle } from '../../pipeline/on-lifecycle.ts';

const FEATURES = import.meta.glob<Features<LifecycleEvent>[string]>(
  '../../**/on/{session-start,compact,compacted,turn-end,session-end}.ts',
  { eager: true },
);

export function lifecycleStage(event: LifecycleEvent, runtime: Runtime): Decision {
  const interested = Object.entries(FEATURES).filter(([path]) => path.endsWith(`/on/${event.kind}.ts`));
  return onLifecycle(event, runtime, Object.fromEntries(interested));
}
