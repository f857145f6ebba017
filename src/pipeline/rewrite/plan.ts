import type { Settings } from '../../config/schema.ts';
import type { HostCapabilities } from '../../core/capabilities.ts';
import { type JudgedPipeline, judgeCommand } from '../../rules/command-policy.ts';
import { withCap, withHead } from '../../shell/cap.ts';
import type { RtkOutcome } from './rtk.ts';

/** A file of up to this size, and within the cap's lines, is shown by the plain command. */
export const SMALL_FILE_MAX_BYTES = 256 * 1024;

type Freedom = HostCapabilities['rewrite'];

/** All that planning needs from outside, so that it also runs where there is no Node. */
export interface Surroundings {
  settings: Settings;
  askRtk(command: string, pipelines: readonly JudgedPipeline[]): RtkOutcome;
  isSmallFile(path: string): boolean;
}

/**
 * A host that takes status 1 from `grep` as "no matches" goes by the last command in the text, which a rewrite hides.
 * It reads `test` the same way, and this ending leaves every status as it was.
 */
const STATUS_IS_AN_ANSWER = ' && test 1';

export interface RewritePlan {
  rewrite?: { command: string; via: 'rtk' | 'cap' };
  /** Each step that led here, in order. */
  reasons: string[];
  /** What went wrong with RTK, if it is there and did not work. */
  fault?: string;
}

interface ReadOnlyLine {
  command: string;
  pipelines: readonly JudgedPipeline[];
}

function capPlan({ command, pipelines }: ReadOnlyLine, freedom: Freedom, maxLines: number): RewritePlan {
  const capped = (text: string): RewritePlan => ({
    rewrite: { command: text, via: 'cap' },
    reasons: [`the cap stops it at ${maxLines} lines`],
  });
  const unbounded = pipelines.filter((pipeline) => pipeline.unbounded);
  if (freedom === 'any') return capped(withCap(command, unbounded, maxLines));
  if (freedom === 'none') return { reasons: ['this host would judge a capped command differently'] };
  // Only the last pipeline, as nothing after it depends on its status.
  const last = pipelines.at(-1);
  if (last?.unbounded && last.failsInText) return capped(withHead(command, last, maxLines));
  return { reasons: ['this host allows only a bare head, which could hide a failure'] };
}

function backendPlan(line: ReadOnlyLine, freedom: Freedom, around: Surroundings): RewritePlan {
  const { execRewriteBackend: backend, execRewriteUnchecked, captureMaxLines } = around.settings;
  if (backend === 'head') return capPlan(line, freedom, captureMaxLines);
  const rtk = freedom === 'any' || execRewriteUnchecked ? around.askRtk(line.command, line.pipelines) : undefined;
  const reasons = [rtk?.reason ?? 'this host would judge RTK’s command differently'];
  if (rtk?.kind === 'rewritten') return { rewrite: { command: rtk.command, via: 'rtk' }, reasons };
  const fault = rtk?.kind === 'failed' ? rtk.reason : undefined;
  if (backend === 'rtk' || rtk?.kind === 'denied') return { reasons, fault };
  const cap = capPlan(line, freedom, captureMaxLines);
  return { rewrite: cap.rewrite, reasons: [...reasons, ...cap.reasons], fault };
}

/** A host may count such a line as having read the files, and after a rewrite it would refuse to edit them. */
function showsOnlySmallFiles(pipelines: readonly JudgedPipeline[], around: Surroundings): boolean {
  return pipelines
    .filter(({ unbounded }) => unbounded)
    .every(({ shownFile }) => shownFile !== undefined && around.isSmallFile(shownFile));
}

/** What would run in place of a command, and why. */
export function planRewriteIn(command: string, freedom: Freedom, around: Surroundings): RewritePlan {
  if (around.settings.execRewriteBackend === 'off') return { reasons: ['execRewriteBackend is off'] };
  const verdict = judgeCommand(command);
  if (verdict.kind !== 'unbounded') return { reasons: [verdict.reason] };
  const { pipelines } = verdict;
  if (around.settings.execRewriteScope === 'simple' && pipelines.flatMap(({ stages }) => stages).length > 1) {
    return { reasons: ['execRewriteScope is simple, and this is more than one command'] };
  }
  if (showsOnlySmallFiles(pipelines, around)) return { reasons: ['it only shows a small file'] };
  const last = pipelines.at(-1);
  // A final comment or `;` is left off, so that an ending can follow.
  const { rewrite, reasons, fault } = backendPlan({ command: command.slice(0, last?.end), pipelines }, freedom, around);
  const ending = last?.answersInStatus ? STATUS_IS_AN_ANSWER : '';
  return {
    rewrite: rewrite && { ...rewrite, command: rewrite.command + ending },
    reasons: [verdict.reason, ...reasons],
    fault,
  };
}
