import { closest } from 'fastest-levenshtein';
import * as z from 'zod/mini';
import { clipped } from '../core/lines.ts';
import { messageOf, UserError } from '../core/user-error.ts';
import { ROLES } from '../reduce/line.ts';
import { compileRule } from '../reduce/log/classify.ts';

/** In examples, the role of a line that the rule must not recognise. */
export const NO_ROLE = 'none';
const MAX_PATTERNS_PER_ROLE = 100;
const MAX_PATTERN_CHARS = 1000;

/** Built on demand: hooks trust the built-in rules, which the tests validate, and most users have no others. */
function outputRuleSchema() {
  const patterns = z.array(z.string().check(z.minLength(1), z.maxLength(MAX_PATTERN_CHARS)));
  return z.strictObject({
    version: z.literal(1),
    about: z.optional(z.string()),
    when: z.optional(z.array(z.string().check(z.minLength(1)))),
    commands: z.optional(z.array(z.string().check(z.minLength(1)))),
    prefixes: z.optional(patterns),
    patterns: z.partialRecord(z.enum(ROLES), patterns.check(z.maxLength(MAX_PATTERNS_PER_ROLE))),
    examples: z.optional(z.partialRecord(z.enum([...ROLES, NO_ROLE]), z.array(z.string()))),
  });
}

export type OutputRule = z.infer<ReturnType<typeof outputRuleSchema>>;

const EXPECTED: Record<string, string> = {
  version: '1',
  about: 'text',
  when: 'a list of texts, none empty',
  commands: 'a list of texts, none empty',
  patterns: `an object that lists, for each role, up to ${MAX_PATTERNS_PER_ROLE} patterns of 1 to ${MAX_PATTERN_CHARS} characters`,
  prefixes: `a list of patterns of 1 to ${MAX_PATTERN_CHARS} characters`,
  examples: 'an object that lists lines for each role',
};

function causeOf(issue: z.core.$ZodIssue): string {
  const [field, inner] = issue.path.map(String);
  const unknown = issue.code === 'unrecognized_keys' ? issue.keys[0] : issue.code === 'invalid_key' ? inner : undefined;
  if (unknown !== undefined) {
    const name = clipped(unknown, 60);
    const known = field ? ROLES : Object.keys(EXPECTED);
    return `there is no ${field ? 'role' : 'field'} "${name}". Did you mean "${closest(name, known)}"?`;
  }
  return field
    ? `${field} must be ${EXPECTED[field]}.`
    : 'a rule must be an object, such as {"version": 1, "patterns": {}}.';
}

export function patternsOf({ prefixes = [], patterns }: OutputRule): string[] {
  return [...prefixes, ...Object.values(patterns).flat()];
}

function checkPatterns(rule: OutputRule, place: string): void {
  const sources = patternsOf(rule);
  // A role's patterns are joined into one, which renumbers their groups.
  const referring = sources.find((source) => /\\[1-9k]/.test(source.replaceAll('\\\\', '')));
  if (referring)
    throw new UserError(`${place}: "${clipped(referring, 60)}" has a back-reference, which rules do not support.`);
  try {
    for (const source of sources) new RegExp(source);
    for (const { source } of compileRule(place, rule, false).matchers) new RegExp(source);
  } catch (error) {
    throw new UserError(`${place}: ${clipped(messageOf(error), 200)}.`);
  }
}

export function parseOutputRule(source: unknown, place: string): OutputRule {
  const { data, error } = outputRuleSchema().safeParse(source);
  if (!data) throw new UserError(`${place}: ${error.issues.slice(0, 1).map(causeOf).join('')}`);
  checkPatterns(data, place);
  return data;
}
