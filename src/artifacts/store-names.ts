// What can be told about a call without parsing it. The mod and the hooks' gate use this, and load nothing more.

const OWN_TOOL = /^(?:mcp_+)?(?:plugin_)?spillway[_.-]/;

/** Our MCP server's tools and the mod's, as each host spells them. */
export function isOwnTool(toolName: string): boolean {
  return OWN_TOOL.test(toolName);
}

export function namesUs(command: string): boolean {
  return /spillway|dist[\\/]cli\.cjs/i.test(command);
}

/** False for nearly every command and path. Where it is true, `ownRead` has the last word. */
export function mayReadStore(subject: string, artifactsFolder: string): boolean {
  return namesUs(subject) || subject.includes(artifactsFolder);
}

/** Whether a path is exactly one artifact's file, which an agent with no shell needs to get lines back. */
export function namesArtifactFile(path: unknown, artifactsFolder: string): boolean {
  return (
    typeof path === 'string' &&
    path.startsWith(artifactsFolder) &&
    /^[\\/][a-z0-9]{8}\.json$/.test(path.slice(artifactsFolder.length))
  );
}

/** The same first look, at a whole call. */
export function mayBeStoreRead(
  { tool, input }: { tool: string; input: Record<string, unknown> },
  folder: string,
): boolean {
  if (typeof input.command === 'string') return mayReadStore(input.command, folder);
  return isOwnTool(tool) || namesArtifactFile(input.file_path ?? input.path, folder);
}

/** The calls of `spillway show` and `spillway search` in a command line, going by their words alone. */
export function storeCommands(command: string): string[] {
  const calls = command.matchAll(/(?:spillway(?:\.cmd|@[\w.]+)?|cli\.cjs)["']? +((?:show|search) [^;&|\n]*)/g);
  return Array.from(calls, ([, call = '']) => call);
}
