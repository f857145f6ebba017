import type { Runtime } from '../config/runtime.ts';
import type { ToolResult } from '../core/events.ts';
import { MAX_REPLACEMENT_CHARS } from '../core/limits.ts';
import { clipped } from '../core/lines.ts';
import { requestFor } from '../pipeline/spill/shorten.ts';
import type { Purse } from '../reduce/plan.ts';
import { outcomeWithRules } from '../rules/reducer.ts';
import { ruleWidenings } from '../store/back-off.ts';
import { table } from './table.ts';

const DEPTHS = {
  tidy: 'the mode is tidy, so only colour, redraws and repeats go',
  denoise: 'within maxInlineChars, so only noise goes',
  preview: 'long enough for a preview, so lines are selected',
};

const REASONS: Record<Purse, string> = {
  ending: 'the ending',
  totals: 'totals',
  names: 'names a failure or file',
  failures: 'details a failure',
  odd: 'stands out',
  head: 'the start',
  context: 'context of a failure',
  warnings: 'a kind of warning',
  tail: 'near the end',
  repeats: 'stands for many',
  rare: 'rare',
  body: 'content',
  sample: 'a sample',
  filler: 'there was room',
};

/** Says how an output was read and why each line was kept. It holds no secret that the preview would not. */
export function explanationOf(result: ToolResult, runtime: Runtime, wasShortened: boolean): string {
  const request = requestFor(result, MAX_REPLACEMENT_CHARS, runtime)?.request;
  if (!request) return `Left whole: it is shorter than minReduceChars (${runtime.settings.minReduceChars}).`;
  const size = `${result.text.length} characters: ${DEPTHS[request.depth]}.`;
  const outcome = outcomeWithRules(request, runtime);
  if (!outcome) return `${size}\nLeft whole: it is source text or a diff, or has nothing to remove.`;
  if (!wasShortened) return `${size}\nLeft whole: too little would be saved, or Spillway is turned off.`;
  const widening = Object.entries(ruleWidenings(runtime)).find(([rule]) => rule === outcome.rule)?.[1];
  const kept = [...outcome.selection.values()].sort((a, b) => a.line.number - b.line.number);
  const rows = kept
    .filter(({ shown }) => shown.trim() !== '')
    .map(({ line, purse, shown }) => [String(line.number), REASONS[purse], line.role ?? '', clipped(shown, 60)]);
  return [
    size,
    ...outcome.plans.map(
      ({ lines, rule }) => `Lines ${lines[0]?.number}-${lines.at(-1)?.number} were read as ${rule}.`,
    ),
    ...(widening ? [`Setbacks in this project have widened ${outcome.rule} ${widening}×.`] : []),
    '',
    table(['line', 'kept as', 'role', 'text'], rows),
  ].join('\n');
}
