import type { Runtime } from '../config/runtime.ts';
import type { HostCapabilities } from '../core/capabilities.ts';
import { type Decision, PASS } from '../core/decisions.ts';
import type { BeforeToolEvent } from '../core/events.ts';
import { type JudgedPipeline, judgeCommand } from '../rules/command-policy.ts';
import { withCap, withHead } from '../shell/cap.ts';
import { recordFault } from '../store/faults.ts';
import { askRtk } from './rtk.ts';

type Freedom = HostCapabilities['rewrite'];

export interface RewritePlan {
  decision: Extract<Decision, { kind: 'rewrite' }> | undefined;
  /** Each step that led to the decision, in order. */
  reasons: string[];
  /** What went wrong with RTK, if it is there and did not work. */
  fault?: string;
}

function leftAlone(...reasons: string[]): RewritePlan {
  return { decision: undefined, reasons };
}

function capPlan(
  command: string,
  pipelines: readonly JudgedPipeline[],
  freedom: Freedom,
  maxLines: number,
): RewritePlan {
  const capped = (text: string): RewritePlan => ({
    decision: { kind: 'rewrite', command: text, via: 'cap' },
    reasons: [`the cap stops it at ${maxLines} lines`],
  });
  const unbounded = pipelines.filter((pipeline) => pipeline.unbounded);
  if (freedom === 'any') return capped(withCap(command, unbounded, maxLines));
  if (freedom === 'none') return leftAlone('this host would judge a capped command differently');
  // Only the last pipeline, as nothing after it depends on its status.
  const last = pipelines.at(-1);
  if (last?.unbounded && last.failsInText) return capped(withHead(command, last, maxLines));
  return leftAlone('this host allows only a bare head, which could hide a failure');
}

/** What would run in place of a command, and why. It runs nothing but `rtk rewrite`, and writes nothing. */
export function planRewrite(command: string, freedom: Freedom, runtime: Runtime): RewritePlan {
  const { execRewriteBackend: backend, execRewriteScope, execRewriteUnchecked, captureMaxLines } = runtime.settings;
  if (backend === 'off') return leftAlone('execRewriteBackend is off');
  const verdict = judgeCommand(command);
  if (verdict.kind !== 'unbounded') return leftAlone(verdict.reason);
  if (execRewriteScope === 'simple' && verdict.pipelines.flatMap(({ stages }) => stages).length > 1) {
    return leftAlone('execRewriteScope is simple, and this is more than one command');
  }
  const mayAskRtk = backend !== 'head' && (freedom === 'any' || execRewriteUnchecked);
  const rtk = mayAskRtk ? askRtk(command, verdict.pipelines, runtime) : undefined;
  const reasons = [verdict.reason];
  if (backend !== 'head') reasons.push(rtk?.reason ?? 'this host would judge RTK’s command differently');
  if (rtk?.kind === 'rewritten') return { decision: { kind: 'rewrite', command: rtk.command, via: 'rtk' }, reasons };
  const mayCap = backend !== 'rtk' && rtk?.kind !== 'denied';
  const cap = mayCap ? capPlan(command, verdict.pipelines, freedom, captureMaxLines) : leftAlone();
  return { ...cap, reasons: [...reasons, ...cap.reasons], fault: rtk?.kind === 'failed' ? rtk.reason : undefined };
}

export function beforeTool(event: BeforeToolEvent, runtime: Runtime): Decision {
  if (event.background) return PASS;
  const { decision, fault } = planRewrite(event.command, event.can.rewrite, runtime);
  if (fault) recordFault(runtime.home, 'rtk', fault, runtime.now());
  return decision ?? PASS;
}
