import { type Line, ROLES, type Role, windowOf } from '../line.ts';

/** One role's patterns, joined. The first group that takes part in a match names the failure or the warning's rule. */
interface Matcher {
  role: Role;
  pattern: RegExp;
}

export interface Rule {
  name: string;
  prefix?: RegExp;
  matchers: readonly Matcher[];
  /** A rule that applies to every output. Its verdict on a common template is remembered, which big outputs need. */
  isGeneral: boolean;
}

export interface RuleSource {
  prefixes?: readonly string[];
  patterns: Partial<Record<Role, readonly string[]>>;
}

/** The name that a pattern captured, and which pattern that was. */
export interface Capture {
  name: string;
  source: string;
}

export interface Classification {
  /** The rule that recognised most lines. */
  rule: string;
  captures: Map<Line, Capture>;
}

const VERDICTS_BEFORE_REMEMBERING = 100;

/** Anchored patterns are joined apart from the others, as one floating alternative would make all of them scan. */
export function compileRule(name: string, { prefixes, patterns }: RuleSource, isGeneral: boolean): Rule {
  const matchers = ROLES.flatMap((role) => {
    const sources = patterns[role] ?? [];
    const joined = (anchored: boolean): string =>
      sources.flatMap((source) => (source.startsWith('^') === anchored ? `(?:${source})` : [])).join('|');
    return [joined(true), joined(false)].flatMap((source) => (source ? { role, pattern: new RegExp(source) } : []));
  });
  const prefix = prefixes?.length ? new RegExp(`^(?:${prefixes.join('|')})`) : undefined;
  return { name, prefix, matchers, isGeneral };
}

function matcherFor(text: string, { matchers }: Rule): Matcher | undefined {
  for (const matcher of matchers) if (matcher.pattern.test(text)) return matcher;
  return undefined;
}

function captureOf(text: string, { pattern }: Matcher): Capture | undefined {
  const groups = pattern.exec(text)?.slice(1) ?? [];
  const at = groups.findIndex((group) => group !== undefined);
  return at < 0 ? undefined : { name: groups[at] ?? '', source: `${at}${pattern.source}` };
}

/** Gives each line the role that the first rule to recognise it names. `kinds` holds the lines by template. */
export function classify(kinds: Iterable<readonly Line[]>, rules: readonly Rule[]): Classification {
  const captures = new Map<Line, Capture>();
  const scores = rules.map((rule) => ({ rule, lines: 0, verdict: undefined as Matcher | undefined }));
  for (const kind of kinds) {
    let seen = 0;
    for (const line of kind) {
      const text = windowOf(line.text);
      const remembers = ++seen > VERDICTS_BEFORE_REMEMBERING;
      for (const score of text === '' ? [] : scores) {
        if (!(remembers && score.rule.isGeneral)) score.verdict = matcherFor(text, score.rule);
        const { verdict } = score;
        if (!verdict) continue;
        line.role = verdict.role;
        score.lines++;
        const capture = (line.role === 'failure' || line.role === 'warning') && captureOf(text, verdict);
        if (capture) captures.set(line, capture);
        break;
      }
    }
    for (const score of scores) score.verdict = undefined;
  }
  const [best] = scores.filter(({ rule, lines }) => !rule.isGeneral && lines > 0).sort((a, b) => b.lines - a.lines);
  return { rule: best?.rule.name ?? 'general', captures };
}
