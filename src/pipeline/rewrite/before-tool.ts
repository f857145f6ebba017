import type { Runtime } from '../../config/runtime.ts';
import { type Decision, PASS } from '../../core/decisions.ts';
import type { BeforeToolEvent } from '../../core/events.ts';
import { recordFault } from '../../store/faults.ts';
import { planRewrite } from './plan.ts';

export function beforeTool(event: BeforeToolEvent, runtime: Runtime): Decision {
  if (event.background) return PASS;
  const { rewrite, fault } = planRewrite(event.command, event.can, runtime);
  if (fault) recordFault(runtime.home, 'rtk', fault, runtime.now());
  return rewrite ? { kind: 'rewrite', ...rewrite } : PASS;
}
