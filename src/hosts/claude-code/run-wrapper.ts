const RUN_WRAPPER =
  /(?<![^\s;&|(])(?:npx +(?:-\S+ +)?)?(?:[\w./~-]*\/)?spillway +run +(?:-- +)?(?:(["'])(.*?)\1(?= *(?:$|\d?[;&|<>)\n])))?/g;

/** The line with each `spillway run` taken off the command inside it, or undefined if it has none. */
export function withoutRunWrapper(command: string): string | undefined {
  const bare = command.includes('spillway') ? command.replace(RUN_WRAPPER, '$2') : command;
  return bare === command ? undefined : bare;
}
