import type { Runtime } from '../../config/runtime.ts';
import type { HostCapabilities } from '../../core/capabilities.ts';
import { type Decision, PASS } from '../../core/decisions.ts';
import type { BeforeToolEvent } from '../../core/events.ts';
import { recordFault } from '../../store/faults.ts';
import { planRewriteIn, type RewritePlan } from './plan.ts';
import { askRtk } from './rtk.ts';
import { isSmallFile } from './small-file.ts';

/** Plans on this machine. It runs nothing but `rtk rewrite`, and writes nothing. */
export function planRewrite(command: string, freedom: HostCapabilities['rewrite'], runtime: Runtime): RewritePlan {
  const { settings, cwd } = runtime;
  return planRewriteIn(command, freedom, {
    settings,
    askRtk: (line, pipelines) => askRtk(line, pipelines, runtime),
    isSmallFile: (path) => isSmallFile(path, cwd, settings.captureMaxLines),
  });
}

export function beforeTool(event: BeforeToolEvent, runtime: Runtime): Decision {
  if (event.background) return PASS;
  const { rewrite, fault } = planRewrite(event.command, event.can.rewrite, runtime);
  if (fault) recordFault(runtime.home, 'rtk', fault, runtime.now());
  return rewrite ? { kind: 'rewrite', ...rewrite } : PASS;
}
