import type { Runtime } from '../config/runtime.ts';
import type { ReduceRequest, Reduction } from '../core/reduction.ts';
import { withoutTerminalCodes } from '../reduce/clean.ts';
import { compileRule, type Rule } from '../reduce/log/classify.ts';
import { type Outcome, reduce } from '../reduce/reduce.ts';
import { recordFault } from '../store/faults.ts';
import { builtInRules, outputRules, type RuleEntry } from './output-rules.ts';
import type { OutputRule } from './output-schema.ts';

/** A big output is searched for each rule's signs in this many slices, from its start to its end. */
const SAMPLE_SLICES = 8;
const SLICE_CHARS = 24_000;

function sampleOf(text: string): string {
  if (text.length <= SAMPLE_SLICES * SLICE_CHARS) return withoutTerminalCodes(text);
  const stride = (text.length - SLICE_CHARS) / (SAMPLE_SLICES - 1);
  const slices = Array.from({ length: SAMPLE_SLICES }, (_, at) => text.slice(at * stride, at * stride + SLICE_CHARS));
  return withoutTerminalCodes(slices.join('\n'));
}

/** The rules whose signs are in the output or the command. Only their patterns are compiled. */
function applicable(entries: readonly RuleEntry[], text: string, subject: string): Rule[] {
  const sample = sampleOf(text);
  const applies = ({ when, commands }: OutputRule): boolean =>
    (!when && !commands) ||
    (when ?? []).some((sign) => sample.includes(sign)) ||
    (commands ?? []).some((command) => subject.includes(command));
  const rules = entries.flatMap((entry) => {
    if (entry.state !== 'active' || !applies(entry.rule)) return [];
    const isGeneral = entry.layer === 'built-in' && !entry.rule.when;
    return compileRule(entry.name, entry.rule, isGeneral);
  });
  return rules.sort((a, b) => Number(a.isGeneral) - Number(b.isGeneral));
}

/** For reading a stored output, which may come from another project than the present one. */
export function builtInRulesFor(text: string, subject: string): Rule[] {
  return applicable(builtInRules(), text, subject);
}

/** The reduction, with the reasons for it. */
export function outcomeWithRules(request: ReduceRequest, runtime: Runtime): Outcome | undefined {
  const entries = outputRules(runtime);
  for (const { path } of entries.filter(({ state, layer }) => state === 'invalid' && layer === 'user')) {
    recordFault(runtime.home, 'output rules', `${path} was skipped. Run \`spillway rules check\`.`, runtime.now());
  }
  return reduce(request, applicable(entries, request.text, request.subject), runtime.settings);
}

/** Shortens an output by the built-in, user and trusted project rules. Gives undefined when it should stay whole. */
export function reduceWithRules(request: ReduceRequest, runtime: Runtime): Reduction | undefined {
  const outcome = outcomeWithRules(request, runtime);
  if (!outcome) return undefined;
  const { body, shownLines, clippedLines, totalLines, forms, rule, keyLines } = outcome;
  return { body, shownLines, clippedLines, totalLines, forms, rule, keyLines };
}
