import general from '../../rules/output/general.json' with { type: 'json' };
import { causeStated, EXPLANATION_MARK, FAILING_STATUS } from './alarm.ts';
import { withoutTerminalCodes } from './clean.ts';
import { windowOf } from './line.ts';
import { compileRule, roleOf } from './log/classify.ts';

/** Every line that the general rule could take for a failure holds one of these, and most other lines hold none. */
const WORTH_A_LOOK =
  /err|fail|fatal|panic|exception|fault|assert|not |no such|cannot|unable|denied|refused|timed out|killed|undefined|crit|severe|bug|traceback|caused by|dumped|[✗✘✕×❌✖]|\*\*\*|\d\) /i;
const FAILED_TOTAL = /[1-9]\d* (?:\w+ )?(?:fail|error)|(?:fail\w*|errors?)\W{1,3}[1-9]/i;
const SEARCHED_CHARS_PER_END = 100_000;

const GENERAL_RULES = [compileRule('general', general, true)];

/** Whether a line of totals counts at least one failure. */
export function countsFailures(text: string): boolean {
  return FAILED_TOTAL.test(windowOf(text));
}

/** How well a line explains a failure: 0 for not at all, 1 for only sounding like trouble, up to 4 for a stated cause. */
function weightOf(line: string): number {
  const text = windowOf(line);
  if (!WORTH_A_LOOK.test(text)) return 0;
  const role = roleOf(text, GENERAL_RULES);
  if (role === 'suspect') return 1;
  if (role === 'summary') return countsFailures(text) ? 2 : 0;
  const isAssertion = role === 'detail' && EXPLANATION_MARK.test(text);
  if (role !== 'failure' && role !== 'error' && !isAssertion) return 0;
  if (FAILING_STATUS.test(text)) return 2;
  return causeStated(text) === 'full' || isAssertion || /\bassertion\b/i.test(text) ? 4 : 3;
}

/** Whether a line reports a failure, whatever tool wrote it. A passing test with "error" in its title does not. */
export function isFailureLine(line: string): boolean {
  return weightOf(withoutTerminalCodes(line)) >= 2;
}

/** The first of the lines that best say why an output failed, without colour. Only the ends of a huge output are read. */
export function failureReason(output: string): string | undefined {
  const isHuge = output.length > 2 * SEARCHED_CHARS_PER_END;
  const text = isHuge ? `${output.slice(0, SEARCHED_CHARS_PER_END)}\n${output.slice(-SEARCHED_CHARS_PER_END)}` : output;
  let best: { line?: string; weight: number } = { weight: 0 };
  for (const line of withoutTerminalCodes(text).split(/[\r\n]+/)) {
    const weight = weightOf(line);
    if (weight > best.weight) best = { line, weight };
    if (weight === 4) break;
  }
  return best.line?.trim();
}
