import { ALARM } from './alarm.ts';
import { withoutRedraws, withoutTerminalCodes } from './clean.ts';
import { type OutputLine, windowOf } from './line.ts';
import type { Rule } from './log/classify.ts';
import { templateOf } from './template.ts';

/** Up to here every line is looked at. Further on, memory is held level by skimming. */
const MAX_LINES_READ = 200_000;
const MAX_LINES_SKIMMED = 50_000;
const MAX_PREFIX_CHARS = 200;
const ENDING_CHARS = 50_000;
const EXAMPLES_PER_TEMPLATE = 3;
const LINES_AFTER_ALARM = 12;

export interface Output<Each = OutputLine> {
  /** In order. All of them, unless the output is very long. */
  lines: readonly Each[];
  totalLines: number;
}

/** Says which lines deserve a closer look: the first few of each template, and what follows a word of trouble. */
function skimmer(): (text: string) => boolean {
  const seen = new Map<number, number>();
  let following = 0;
  let taken = 0;
  return (text) => {
    const template = templateOf(text);
    const count = seen.get(template) ?? 0;
    const isNew = count < EXAMPLES_PER_TEMPLATE;
    if (isNew && seen.size < MAX_LINES_SKIMMED) seen.set(template, count + 1);
    if (isNew && ALARM.test(windowOf(text))) following = LINES_AFTER_ALARM;
    const wanted = following-- > 0 ? taken < 2 * MAX_LINES_SKIMMED : isNew && taken < MAX_LINES_SKIMMED;
    if (wanted) taken++;
    return wanted;
  };
}

/** Wrappers nest, as when CI runs a container build, so each pattern gets a turn at what the last one left. */
function prefixOf(text: string, prefixes: readonly RegExp[]): string {
  const start = text.slice(0, MAX_PREFIX_CHARS);
  let length = 0;
  for (const pattern of prefixes) length += pattern.exec(start.slice(length))?.[0].length ?? 0;
  return start.slice(0, length);
}

/** Numbers lines as `linesOf` does. */
export function readLines(raw: string, rules: readonly Rule[]): Output {
  const prefixes = rules.flatMap((rule) => rule.prefix ?? []);
  const lines: OutputLine[] = [];
  const deservesLook = skimmer();
  const hasCodes = raw.includes('\x1b') || raw.includes('\b') || raw.includes('\r');
  let number = 0;
  for (let start = 0; start < raw.length; ) {
    const newline = raw.indexOf('\n', start);
    const end = newline < 0 ? raw.length : newline;
    const text = hasCodes ? withoutRedraws(withoutTerminalCodes(raw.slice(start, end))) : raw.slice(start, end);
    number++;
    if (number <= MAX_LINES_READ || raw.length - end < ENDING_CHARS || deservesLook(text)) {
      const prefix = prefixes.length > 0 ? prefixOf(text, prefixes) : '';
      lines.push({ number, prefix, text: text.slice(prefix.length) });
    }
    start = end + 1;
  }
  return { lines, totalLines: number };
}
