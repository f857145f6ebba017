import { argumentsOf, flagsIn, isFlag, mayBecomeFlag } from '../shell/arguments.ts';
import type { SimpleCommand, Word } from '../shell/parse.ts';
import { type CommandRule, leadingFlagsOf, rulesNamed } from './command-rules.ts';

const MAX_SUBCOMMAND_WORDS = 2;

const NAMES_STDIN = '(?:.*=)?(?:-|/dev/stdin)';

interface ReadOnlyMatch {
  kind: 'read-only';
  rule: CommandRule;
  readsStdin: boolean;
  shownFile?: string;
  runsAway: boolean;
  /** Why RTK's answer cannot stand for the command's. Absent when it can. */
  againstRtk?: string;
}

export type RuleMatch = ReadOnlyMatch | { kind: 'other'; reason: string };

function matches(pattern: string | undefined, { value }: Word): boolean {
  return pattern !== undefined && new RegExp(`^(?:${pattern})$`, 's').test(value);
}

function listed(flags: string | undefined): string[] {
  return flags?.split(' ') ?? [];
}

function isOneWord({ expands }: Word): boolean {
  return expands === undefined || expands === 'home';
}

function withoutLeadingFlags(program: string, args: readonly Word[]): readonly Word[] {
  const leading = leadingFlagsOf(program);
  const [first] = args;
  if (!leading || !first || !isFlag(first)) return args;
  const { flags, takesNext } = flagsIn(first.value, listed(leading.valued));
  const length = takesNext ? 2 : 1;
  const known = flags.every((flag) => listed(leading.only).includes(flag)) && args.slice(0, length).every(isOneWord);
  return known ? withoutLeadingFlags(program, args.slice(length)) : args;
}

/** Looks at every word, values and operands too: a wrong guess at where flags end must not hide one. */
function forbiddenFlag(rule: CommandRule, args: readonly Word[]): string | undefined {
  const given = args.filter(isFlag).flatMap(({ value }) => [value, ...flagsIn(value, listed(rule.valued)).flags]);
  return listed(rule.never).find((never) =>
    given.some((flag) => flag === never || (/^--./.test(flag) && never.startsWith(flag))),
  );
}

function hasScript(pattern: string, script: Word | undefined, args: readonly Word[]): boolean {
  if (!script || !args.slice(0, args.indexOf(script) + 1).every(isOneWord)) return false;
  return new RegExp(`^(?:${pattern})$`).test(script.value);
}

function unknownWord({ flagWords, neverWord }: CommandRule, args: readonly Word[]): string | undefined {
  const isUnknownFlag = (word: Word): boolean => flagWords !== undefined && isFlag(word) && !matches(flagWords, word);
  return args.find((word) => isUnknownFlag(word) || matches(neverWord, word))?.value;
}

function canRunAway({ runsAway }: CommandRule, args: readonly Word[]): boolean {
  if (!runsAway || args.some((word) => matches(runsAway.unless, word))) return false;
  return runsAway.with === undefined || args.some((word) => matches(runsAway.with, word));
}

function reasonAgainstRtk(name: string, { rtk = {} }: CommandRule, args: readonly Word[]): string | undefined {
  const isFaithful =
    rtk.faithfulWith !== undefined &&
    args.every((word) => matches(rtk.faithfulWith, word) && !mayBecomeFlag(word)) &&
    (rtk.needs === undefined || args.some(({ value }) => value === rtk.needs));
  if (isFaithful) return undefined;
  return rtk.fault ? `for ${name}, RTK ${rtk.fault}` : `RTK is not known to be faithful for this use of ${name}`;
}

function matchRule(name: string, rule: CommandRule, args: readonly Word[]): RuleMatch {
  const other = (reason: string): RuleMatch => ({ kind: 'other', reason });
  const { flags, operands } = argumentsOf(args, listed(rule.valued));
  const forbidden = forbiddenFlag(rule, args);
  if (forbidden) return other(`${name} ${forbidden} may write, run a program or never end`);
  const unlisted = rule.only !== undefined && flags.find((flag) => !listed(rule.only).includes(flag));
  const unknown = unlisted || unknownWord(rule, args);
  if (unknown) return other(`${name} ${unknown} is not known to be read-only`);
  if ((rule.never ?? rule.only ?? rule.flagWords) !== undefined && args.some(mayBecomeFlag)) {
    return other(`a pattern or variable could give ${name} a flag`);
  }
  if (rule.needs && !flags.some((flag) => listed(rule.needs).includes(flag))) {
    return other(`${name} is known to be read-only only with one of ${rule.needs}`);
  }
  if (rule.maxOperands !== undefined && (operands.length > rule.maxOperands || !args.every(isOneWord))) {
    return other(`${name} may write when it has these operands`);
  }
  if (rule.script && !hasScript(rule.script, operands[0], args)) {
    return other(`this use of ${name} is not known to be read-only`);
  }
  const takesFiles = rule.output === 'unbounded' || rule.minOperands !== undefined;
  const namesStdin = takesFiles && args.some((word) => matches(NAMES_STDIN, word));
  const readsStdin = namesStdin || operands.length < (rule.minOperands ?? 0);
  const shownFile = operands.length === rule.showsFileAt ? operands.at(-1)?.value : undefined;
  const [runsAway, againstRtk] = [canRunAway(rule, args), reasonAgainstRtk(name, rule, args)];
  return { kind: 'read-only', rule, readsStdin, shownFile, runsAway, againstRtk };
}

/** Finds the rule by which one command only reads. The longest name that has rules decides. */
export function matchCommand(command: SimpleCommand): RuleMatch {
  const words = [command.name, ...withoutLeadingFlags(command.name.value, command.args)];
  for (let length = Math.min(words.length, 1 + MAX_SUBCOMMAND_WORDS); length > 0; length--) {
    const parts = words.slice(0, length).map((word) => word.value);
    if (parts.some((part) => part.includes(' '))) continue;
    const name = parts.join(' ');
    const tried = rulesNamed(name).map((rule) => matchRule(name, rule, words.slice(length)));
    const match = tried.find(({ kind }) => kind === 'read-only') ?? tried.at(-1);
    if (match) return match;
  }
  return { kind: 'other', reason: `no rule says that this use of ${command.name.value} is read-only` };
}
