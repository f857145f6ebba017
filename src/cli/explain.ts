import type { Runtime } from '../config/runtime.ts';
import type { ToolResult } from '../core/events.ts';
import { MAX_REPLACEMENT_CHARS } from '../core/limits.ts';
import { clipped } from '../core/lines.ts';
import { requestFor } from '../pipeline/spill/shorten.ts';
import type { Purpose } from '../reduce/plan.ts';
import { outcomeWithRules } from '../rules/reducer.ts';
import { asInClaudeCode } from './outside-host.ts';
import { table } from './table.ts';

const DEPTHS = {
  tidy: 'the mode is tidy, so only colour, redraws and repeats go',
  denoise: 'a short or bounded log, so only noise goes',
  preview: 'long enough for a preview, so lines are selected',
};

const REASONS: Record<Purpose, string> = {
  last: 'the last line',
  whole: 'an answer, kept whole',
  totals: 'totals',
  ending: 'the ending',
  causes: 'a distinct cause',
  details: 'details a failure',
  names: 'names a failure',
  differs: 'differs from its like',
  around: 'near a failure',
  odd: 'stands out',
  report: 'a table of figures',
  warnings: 'a kind of warning',
  context: 'context of a failure',
  head: 'the start',
  rare: 'rare',
  outline: 'names a record',
  extremes: 'a top row or a common edit',
  body: 'content',
};

/** Says how an output was read and why each line was kept. It holds no secret that the preview would not. */
export function explanationOf(result: ToolResult, runtime: Runtime, wasShortened: boolean): string {
  const request = requestFor(asInClaudeCode(result), MAX_REPLACEMENT_CHARS, runtime)?.request;
  const { minReduceChars } = runtime.settings;
  if (result.text.length < minReduceChars) return `Left whole: it is shorter than minReduceChars (${minReduceChars}).`;
  if (!request) return 'Left whole: it is an answer within its limit, or the command is one to leave alone.';
  const size = `${result.text.length} characters: ${DEPTHS[request.depth]}.`;
  const outcome = outcomeWithRules(request, runtime);
  if (!outcome) return `${size}\nLeft whole: it is an answer within its limit, or has nothing to remove.`;
  if (!wasShortened) return `${size}\nLeft whole: too little would be saved, or Spillway is turned off.`;
  const kept = [...outcome.selection.values()].sort((a, b) => a.line.number - b.line.number);
  const rows = kept
    .filter(({ shown }) => shown.trim() !== '')
    .map(({ line, purpose, shown }) => [String(line.number), REASONS[purpose], line.role ?? '', clipped(shown, 60)]);
  return [
    size,
    ...outcome.plans.map(
      ({ lines, rule }) => `Lines ${lines[0]?.number}-${lines.at(-1)?.number} were read as ${rule}.`,
    ),
    '',
    table(['line', 'kept as', 'role', 'text'], rows),
  ].join('\n');
}
