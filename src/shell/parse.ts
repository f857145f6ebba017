import type * as Bash from 'unbash';
import { parse } from 'unbash';

const MAX_COMMAND_CHARS = 10_000;
/** Their values depend on what ran just before, or on being in a subshell, so a rewrite would change them. */
const SHELL_STATE = /^(?:BASH|ZSH|PIPESTATUS$|pipestatus$|status$|RANDOM$|LINENO$|SHLVL$)/;

/** A place in the command's text. */
export interface Span {
  start: number;
  end: number;
}

export interface Word extends Span {
  /** With quotes removed and nothing expanded. */
  value: string;
  /** What the shell will expand in it: a leading `~`, a glob or braces, or a variable. */
  expands?: 'home' | 'pattern' | 'variable';
}

export interface Redirect {
  /** With its descriptor, as in `2>&`. */
  operator: string;
  target: string;
}

export interface SimpleCommand {
  /** Each as `NAME=value`. */
  assignments: string[];
  name: Word;
  args: Word[];
  redirects: Redirect[];
}

export interface Pipeline extends Span {
  /** How it follows the pipeline before it. The first has `;`. */
  joiner: ';' | '&&' | '||';
  stages: SimpleCommand[];
}

type ParsedLine = { kind: 'parsed'; pipelines: Pipeline[] } | { kind: 'unsupported'; reason: string };

class Unsupported extends Error {}

function expansionOf(part: Bash.WordPart): Word['expands'][] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return [];
    case 'DoubleQuoted':
      return part.parts.flatMap(expansionOf);
    case 'Glob':
    case 'BraceExpansion':
      if (/[$`(]/.test(part.text)) throw new Unsupported('it has an expansion inside a pattern');
      return ['pattern'];
    case 'SimpleExpansion':
    case 'ParameterExpansion': {
      const name = /^\$\{?([A-Za-z]\w*)\}?$/.exec(part.text)?.[1];
      if (!name || SHELL_STATE.test(name)) throw new Unsupported('it expands more than an ordinary variable');
      return ['variable'];
    }
    default:
      throw new Unsupported('it has a substitution, or quoting that shells read differently');
  }
}

/** In zsh, `=name` is a path, a stray `}` ends a group, and `$name[…]`, `$~name` and `~[…]` can run code. */
function differsInZsh(text: string): boolean {
  const expandable = text.replace(/\\.|'[^']*'|("(?:\\.|[^"\\])*")/gs, (_quoted, double = '_') => double);
  const bare = expandable.replace(/"(?:\\.|[^"\\])*"/gs, '_');
  const strayBrace = bare.split('{').length !== bare.split('}').length;
  return strayBrace || /^=.|~\[/.test(bare) || /\$(?:\w+[[:]|[~=^+])/.test(expandable);
}

function wordOf(word: Bash.CommandArgument | Bash.ArrayValue | undefined): Word {
  if (word?.type !== 'Word') throw new Unsupported('it declares a variable');
  const expansions = word.parts?.flatMap(expansionOf) ?? [];
  if (differsInZsh(word.text)) throw new Unsupported('it would mean something else in zsh');
  const home = word.text.startsWith('~') ? 'home' : undefined;
  const expands = expansions.includes('variable') ? 'variable' : (expansions[0] ?? home);
  return { value: word.value, expands, start: word.pos, end: word.end };
}

function redirectOf(redirect: Bash.Redirection): Redirect {
  if (redirect.type !== 'Redirect' || redirect.descriptor?.type === 'FileDescriptorVariable') {
    throw new Unsupported('it has a here-document or a named descriptor');
  }
  return { operator: `${redirect.descriptor?.value ?? ''}${redirect.operator}`, target: wordOf(redirect.target).value };
}

function simpleCommandOf(node: Bash.CommandNode): SimpleCommand {
  if (node.type !== 'Command') throw new Unsupported('it has a loop, a condition, a group or a function');
  if (!node.name) throw new Unsupported('it sets a variable or only redirects');
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  for (const assignment of assignments) wordOf(assignment.value);
  return {
    assignments: assignments.map((assignment) => assignment.text),
    name: wordOf(node.name),
    args: node.args.map(wordOf),
    redirects: node.redirects.map(redirectOf),
  };
}

function pipelineOf(node: Bash.PipelineNode, joiner: Pipeline['joiner']): Pipeline {
  if (node.type === 'Pipeline' && (node.prefixes.length > 0 || node.operators.includes('|&'))) {
    throw new Unsupported('it uses time, ! or |&');
  }
  const stages = (node.type === 'Pipeline' ? node.commands : [node]).map(simpleCommandOf);
  return { joiner, stages, start: node.pos, end: node.end };
}

function pipelinesOf({ command, background }: Bash.Statement): Pipeline[] {
  if (background) throw new Unsupported('it runs in the background');
  if (command.type !== 'AndOr') return [pipelineOf(command, ';')];
  return command.commands.map((node, at) => pipelineOf(node, command.operators[at - 1] ?? ';'));
}

/** Reads a list of pipelines of simple commands: the part of the language that bash and zsh read alike. */
export function parseLine(command: string): ParsedLine {
  try {
    if (command.length > MAX_COMMAND_CHARS) throw new Unsupported(`it is over ${MAX_COMMAND_CHARS} characters long`);
    if (/[^\P{Cc}\t\n]|\\$|\S\\\n/u.test(command)) throw new Unsupported('it has a control character or a split word');
    const script = parse(command);
    const pipelines = script.commands.flatMap(pipelinesOf);
    if (script.errors?.length) throw new Unsupported('it is not valid shell');
    if (pipelines.length === 0) throw new Unsupported('it is empty');
    return { kind: 'parsed', pipelines };
  } catch (error) {
    if (error instanceof Unsupported) return { kind: 'unsupported', reason: error.message };
    throw error;
  }
}
