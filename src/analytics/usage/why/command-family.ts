const PRELUDES = new Set('cd pushd export set source . echo printf sleep for if while [ # true done fi'.split(' '));
const WRAPPERS = /^(?:\w+=.*|sudo|time|timeout|env|command|nohup|do|then|-.*|\d+s?)$/;
const WITH_SUBCOMMANDS = new Set(
  'git gh go cargo npm npx pnpm yarn bun uv pip poetry docker kubectl make just mise mix dotnet terraform'.split(' '),
);
const READ_CHARS = 2000;

function withoutWrappers(part: string): string[] {
  const words = part.match(/\S+/g) ?? [];
  const start = words.findIndex((word) => !WRAPPERS.test(word));
  return start === -1 ? [] : words.slice(start);
}

/**
 * Names a command by the first program in it that does real work, as `git diff` for `cd app && git diff | head`.
 * It is only a label, so it is read from words alone and also serves for the scripts that the shell parser refuses.
 */
export function commandFamily(command: string): string {
  const programs = command
    .slice(0, READ_CHARS)
    .replace(/\$\([^()]*\)|"[^"]*"|'[^']*'/g, '…')
    .split(/&&|[;|\n()]/)
    .map(withoutWrappers)
    .filter((words) => words.length > 0);
  const [path = '(empty)', ...rest] = programs.find(([first = '']) => !PRELUDES.has(first)) ?? programs[0] ?? [];
  const program = path.split(/[\\/]/).at(-1) || path;
  const subcommand = WITH_SUBCOMMANDS.has(program) && rest.find((word) => /^[a-z][a-z:-]*$/.test(word));
  return subcommand ? `${program} ${subcommand}` : program;
}
