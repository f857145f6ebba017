import type * as Bash from 'unbash';
import { parse } from 'unbash';

function collect(node: unknown, commands: string[][]): void {
  if (typeof node !== 'object' || node === null) return;
  const { type, name, args } = node as Partial<Bash.Command>;
  if (type === 'Command' && name)
    commands.push([name, ...(args ?? [])].map((word) => (word.type === 'Word' ? word.value : '')));
  // Some of a node's parts are getters, which `Object.values` would pass over.
  const plain: object = 'toJSON' in node && typeof node.toJSON === 'function' ? node.toJSON() : node;
  for (const child of Object.values(plain)) collect(child, commands);
}

/** The words of every simple command in a script, inside loops and substitutions too, with nothing expanded. */
export function simpleCommands(script: string): string[][] {
  const commands: string[][] = [];
  collect(parse(script), commands);
  return commands;
}
