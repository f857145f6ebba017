// A deliberately tiny grammar: words that no shell expands, so that what we approve is exactly what runs.
const WORD = String.raw`(?:[\w.,:=/@%+\u0080-\uffff-]|'[^'\n]*'|"(?:[^"$\x60\\\n]|\\.|\$(?=["|)]))*")+`;
const OWN_CALL = new RegExp(
  `^(cd ${WORD} && )?spillway +(?:show|search)(?: +${WORD})* *(?:2>&1 *)?($|[|;][^]*|&&[^]*)`,
);
const MAX_COMMAND_CHARS = 2000;

/**
 * For a line that starts with `spillway show` or `spillway search`, gives the same line with a harmless `echo` in
 * place of that call, for the host to judge. It is exactly `echo` when there is nothing else on the line.
 */
export function withoutOwnCall(command: string): string | undefined {
  const match = command.length <= MAX_COMMAND_CHARS ? OWN_CALL.exec(command.trim()) : null;
  return match ? `${match[1] ?? ''}echo ${match[2]}`.trim() : undefined;
}

/** Whether a Read or Grep is aimed at one artifact's file, which an agent with no shell needs to get lines back. */
export function readsArtifact(input: { file_path?: unknown; path?: unknown }, artifactsFolder: string): boolean {
  const path = input.file_path ?? input.path;
  return (
    typeof path === 'string' &&
    path.startsWith(artifactsFolder) &&
    /^[\\/][a-z0-9]{8}\.json$/.test(path.slice(artifactsFolder.length))
  );
}

const RUN_WRAPPER =
  /(?<![^\s;&|(])(?:npx +(?:-\S+ +)?)?(?:[\w./~-]*\/)?spillway +run +(?:-- +)?(?:(["'])(.*?)\1(?= *(?:$|\d?[;&|<>)\n])))?/g;

/** The line with each `spillway run` taken off the command inside it, or undefined if it has none. */
export function withoutRunWrapper(command: string): string | undefined {
  const bare = command.includes('spillway') ? command.replace(RUN_WRAPPER, '$2') : command;
  return bare === command ? undefined : bare;
}
