/** Enough for the user to tell which of the calls on the screen is meant. */
export function callLabel(call: { tool_name?: string; tool_input?: Record<string, unknown> }): string {
  const { command, file_path: path } = call.tool_input ?? {};
  if (typeof command === 'string') return command;
  return typeof path === 'string' ? (path.split(/[\\/]/).at(-1) ?? path) : `the result of ${call.tool_name}`;
}
