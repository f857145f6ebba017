import type * as Bash from 'unbash';
import { parse } from 'unbash';

const MAX_COMMAND_CHARS = 20_000;

/** Stands in a word for whatever the shell will substitute there. */
export const EXPANSION = '\0';

/** A pipeline's commands, each as its words. A loop or a group inside a pipeline is a command with no words. */
export type Stages = string[][];

function valueOfPart(part: Bash.WordPart): string {
  if (part.type === 'DoubleQuoted') return part.parts.map(valueOfPart).join('');
  if (part.type === 'Glob') return part.text;
  return 'value' in part ? part.value : EXPANSION;
}

function wordsOf(node: Bash.CommandNode): string[] {
  if (node.type !== 'Command' || !node.name) return [];
  return [node.name, ...node.args].map((word) =>
    word.type === 'Word' ? (word.parts?.map(valueOfPart).join('') ?? word.value) : word.text,
  );
}

function printsElsewhere(node: Bash.CommandNode | undefined): boolean {
  if (node?.type !== 'Command' && node?.type !== 'Redirected') return false;
  return node.redirects.some(
    (each) =>
      each.type === 'Redirect' && /^&?>[>|]?$/.test(each.operator) && !Object.values(each.descriptor ?? {}).includes(2),
  );
}

function pipelinesInList(...lists: ({ commands: readonly Bash.Statement[] } | undefined)[]): Stages[] {
  return lists.flatMap((list) => list?.commands.flatMap(({ command }) => pipelinesIn(command)) ?? []);
}

function pipelinesIn(node: Bash.PipelineNode | Bash.AndOr): Stages[] {
  switch (node.type) {
    case 'AndOr':
      return node.commands.flatMap(pipelinesIn);
    case 'Pipeline':
      if (node.commands.length === 1) return node.commands.flatMap(pipelinesIn);
      return printsElsewhere(node.commands.at(-1)) ? [] : [node.commands.map(wordsOf)];
    case 'Command':
      return node.name && !printsElsewhere(node) ? [[wordsOf(node)]] : [];
    case 'Redirected':
      return printsElsewhere(node) ? [] : pipelinesIn(node.command);
    case 'If':
      return pipelinesInList(node.then, ...node.elif.map((branch) => branch.then), node.else);
    case 'Case':
      return pipelinesInList(...node.items.map((item) => item.body));
    case 'For':
    case 'ArithmeticFor':
    case 'While':
    case 'Subshell':
    case 'BraceGroup':
      return pipelinesInList(node.body);
    default:
      return [];
  }
}

/**
 * The pipelines whose output a command line prints, in the order written. Unlike `parseLine` this takes any shell
 * syntax, as it only guides a preview and nothing is run on its word. A line that cannot be read has none.
 */
export function printingPipelines(command: string): Stages[] {
  if (command.length > MAX_COMMAND_CHARS) return [];
  const script = parse(command);
  return script.errors?.length ? [] : pipelinesInList(script);
}
