import { parseLine, type SimpleCommand } from './parse.ts';

const STDERR_REDIRECTS = ['2>&1', '2>/dev/null'];

function isPlain({ assignments, name, args, redirects }: SimpleCommand): boolean {
  return (
    assignments.length === 0 &&
    [name, ...args].every((word) => !word.expands) &&
    redirects.every(({ operator, target }) => STDERR_REDIRECTS.includes(operator + target))
  );
}

/** The argv of each command, when the line is nothing but literal words joined by `&&`, `;` or pipes. */
export function plainCommands(command: string): string[][] | undefined {
  const line = parseLine(command);
  if (line.kind !== 'parsed' || line.pipelines.some((pipeline) => pipeline.joiner === '||')) return undefined;
  const commands = line.pipelines.flatMap((pipeline) => pipeline.stages);
  if (!commands.every(isPlain)) return undefined;
  return commands.map(({ name, args }) => [name, ...args].map((word) => word.value));
}
