/** When a program only reads. Lists of flags are written as one string, with spaces between. */
export interface CommandRule {
  /** Programs, each with its subcommand if it has one. Of several rules for a name, the first that fits is used. */
  names: string[];
  output: 'bounded' | 'unbounded';
  /** Flags that write, run a program or never end. They are also found in clusters and abbreviated. */
  never?: string;
  /** If given, the only flags allowed. */
  only?: string;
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
  /** Whenever it fails it says so, so a bare `| head` hides nothing but the number. */
  failsInText?: boolean;
  /** Status 1 is an answer, such as "no matches", which hosts do not flag as an error. */
  answersInStatus?: boolean;
}

/** The flags that may stand between a program and its subcommand. */
export interface LeadingFlags {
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

export function rulesNamed(name: string): CommandRule[] {
  return RULE_FILES.flatMap((file) => file.rules.filter((rule) => rule.names.includes(name)));
}

export function leadingFlagsOf(program: string): LeadingFlags | undefined {
  return RULE_FILES.flatMap((file) => Object.entries(file.leadingFlags ?? {})).find(([name]) => name === program)?.[1];
}

/**
 * A test that needs no parser, and that every command worth rewriting passes: its text holds the name of an unbounded
 * program. With `inText`, only those count that report failure in text.
 */
export function namesUnboundedProgram(command: string, inText = false): boolean {
  const words = new Set(command.split(/[^\w.+-]+/));
  return RULE_FILES.some(({ rules }) =>
    rules.some(
      ({ names, output, failsInText }) =>
        output === 'unbounded' &&
        (failsInText || !inText) &&
        names.some((name) => name.split(' ').every((word) => words.has(word))),
    ),
  );
}
