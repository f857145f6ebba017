import { ALARM, causeStated } from '../alarm.ts';
import { type Line, ROLES, type Role, windowOf } from '../line.ts';

/** One role's patterns, joined. The first group that takes part in a match names the failure or the warning's rule. */
interface Matcher {
  rule: string;
  role: Role;
  source: string;
  /** Compiled when first needed: most outputs with a shape of their own never need it. */
  pattern?: RegExp;
}

export interface Rule {
  name: string;
  prefix?: RegExp;
  matchers: readonly Matcher[];
  /** A rule that applies to every output. It reads words, so harmless lines of one template are the same to it. */
  isGeneral: boolean;
}

interface RuleSource {
  prefixes?: readonly string[];
  patterns: Partial<Record<Role, readonly string[]>>;
}

const SETTLED_STREAK = 100;

const LONG_SUBJECT = '\n'.repeat(1000);

/** V8 compiles a pattern twice, to bytecode and then to machine code, unless its first subject is long. */
function patternOf(matcher: Matcher): RegExp {
  if (!matcher.pattern) {
    matcher.pattern = new RegExp(matcher.source);
    matcher.pattern.test(LONG_SUBJECT);
  }
  return matcher.pattern;
}

/** Anchored patterns are joined apart from the others, as one floating alternative would make all of them scan. */
export function compileRule(name: string, { prefixes, patterns }: RuleSource, isGeneral: boolean): Rule {
  const matchers = ROLES.flatMap((role) => {
    const joined = (anchored: boolean): string =>
      (patterns[role] ?? [])
        .flatMap((source) => (source.startsWith('^') === anchored ? `(?:${source})` : []))
        .join('|');
    return [joined(true), joined(false)].filter(Boolean).map((source) => ({ rule: name, role, source }));
  });
  const prefix = prefixes?.length ? new RegExp(`^(?:${prefixes.join('|')})`) : undefined;
  return { name, prefix, matchers, isGeneral };
}

/** Some consoles pad their lines, and some patterns count on a closing space, so such a line is tried both ways. */
function matcherFor(text: string, rules: readonly Rule[]): Matcher | undefined {
  const bare = text.trimEnd();
  const fits = (pattern: RegExp): boolean => pattern.test(text) || (bare.length < text.length && pattern.test(bare));
  for (const { matchers } of rules) for (const matcher of matchers) if (fits(patternOf(matcher))) return matcher;
  return undefined;
}

export function roleOf(text: string, rules: readonly Rule[]): Role | undefined {
  return matcherFor(text, rules)?.role;
}

function captureOf(text: string, matcher: Matcher): Line['capture'] {
  const groups = patternOf(matcher).exec(text)?.slice(1) ?? [];
  const at = groups.findIndex((group) => group !== undefined);
  return at < 0 ? undefined : { name: groups[at] ?? '', origin: `${matcher.rule} ${matcher.source.length} ${at}` };
}

/**
 * Gives each line the role that the first rule to recognise it names, and returns the rule that recognised most.
 * `kinds` holds the lines by template. Once a template has had one verdict many times running, the rest of its lines
 * take a shorter way. A word of trouble may hide in a name, which a template ignores, so every rule still sees those.
 */
export function classify(kinds: Iterable<readonly Line[]>, rules: readonly Rule[]): string {
  const particular = rules.filter(({ isGeneral }) => !isGeneral);
  const scores = new Map(particular.map(({ name }) => [name, 0]));
  for (const kind of kinds) {
    let last: Matcher | undefined;
    let streak = 0;
    for (const line of kind) {
      if (line.text === '') continue;
      const text = windowOf(line.text);
      const isSettled = streak >= SETTLED_STREAK;
      const matcher =
        isSettled && last && patternOf(last).test(text)
          ? last
          : matcherFor(text, isSettled && !last && !ALARM.test(text) ? particular : rules);
      streak = matcher === last && matcher?.role !== 'frame' ? streak + 1 : 0;
      last = matcher;
      if (!matcher) continue;
      // Noise is mostly known by how it starts. It is only a suspect, as the words may be the title of a test.
      line.role = matcher.role === 'noise' && causeStated(text) === 'full' ? 'suspect' : matcher.role;
      if (line.role === 'failure' || line.role === 'warning') line.capture = captureOf(text, matcher);
      const score = scores.get(matcher.rule);
      if (score !== undefined) scores.set(matcher.rule, score + 1);
    }
  }
  const [best] = [...scores].filter(([, lines]) => lines > 0).sort(([, a], [, b]) => b - a);
  return best?.[0] ?? 'general';
}
