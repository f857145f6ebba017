/** The client wraps added context in these tags, so stored text must not be able to close or open them. */
export function asPlainContext(text: string): string {
  return text.replace(/<(?=\s*\/?\s*system-reminder)/gi, '‹');
}

/** Enough for the user to tell which of the calls on the screen is meant. */
export function callLabel(call: { tool_name?: string; tool_input?: Record<string, unknown> }): string {
  const { command, file_path: path } = call.tool_input ?? {};
  if (typeof command === 'string') return command;
  return typeof path === 'string' ? (path.split(/[\\/]/).at(-1) ?? path) : `the result of ${call.tool_name}`;
}

/** The client also raises a prompt when a task in the background ends. */
export const isTyped = (prompt: string): boolean => !prompt.startsWith('<task-notification>');
