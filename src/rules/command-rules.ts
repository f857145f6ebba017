/**
 * When a program only reads, and what may be done about its output. Lists of flags are written as one string, with
 * spaces between. A pattern must match a whole word.
 */
export interface CommandRule {
  /** Programs, each with its subcommand if it has one. Of several rules for a name, the first that fits is used. */
  names: string[];
  output: 'bounded' | 'unbounded';
  /** Flags that write, run a program or never end. They are also found in clusters and abbreviated. */
  never?: string;
  /** If given, the only flags allowed. */
  only?: string;
  /** For programs whose flags are words with one dash, as `find`'s are: a pattern for the only ones allowed. */
  flagWords?: string;
  /** A pattern for words that make it do more than read, as `host:file` makes `tar` log in to another machine. */
  neverWord?: string;
  /** If given, one of these flags must be there. */
  needs?: string;
  /** Flags that take a value. */
  valued?: string;
  maxOperands?: number;
  /** A pattern that the whole first operand must match, for programs that take a script. */
  script?: string;
  /** With fewer operands than this, the program reads its standard input. */
  minOperands?: number;
  /** With exactly this many operands, the last is the one file that it shows. */
  showsFileAt?: number;
  /** Status 1 is an answer, such as "no matches", which hosts do not flag as an error. */
  answersInStatus?: boolean;
  /** It can go on for very long, so it is capped in the shell: if some word matches `with`, and none matches `unless`. */
  runsAway?: { with?: string; unless?: string };
  /** What is known of RTK's answer. With no entry, it is not taken to be faithful. */
  rtk?: {
    /** RTK gives the same facts, or names what it left out, when every word matches this pattern. */
    faithfulWith?: string;
    /** If given, this word must be there as well. */
    needs?: string;
    /** What RTK gets wrong otherwise, in words that follow "RTK". */
    fault?: string;
  };
}

/** The flags that may stand between a program and its subcommand. */
interface LeadingFlags {
  only: string;
  valued: string;
}

interface RuleFile {
  leadingFlags?: Record<string, LeadingFlags>;
  rules: CommandRule[];
}

const RULE_FILES = Object.values(
  import.meta.glob<{ default: RuleFile }>('../../rules/commands/*.json', { eager: true }),
).map((file) => file.default);

export function commandRules(): CommandRule[] {
  return RULE_FILES.flatMap((file) => file.rules);
}

export function rulesNamed(name: string): CommandRule[] {
  return commandRules().filter((rule) => rule.names.includes(name));
}

export function leadingFlagsOf(program: string): LeadingFlags | undefined {
  return RULE_FILES.flatMap((file) => Object.entries(file.leadingFlags ?? {})).find(([name]) => name === program)?.[1];
}
