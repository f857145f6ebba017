import type { CallResult, Message } from '../sessions/message.ts';

/** A call with what came of it. */
export interface ToolUse {
  position: number;
  name: string;
  input: Record<string, unknown>;
  result: CallResult;
}

export function toolUsesOf(messages: readonly Message[]): ToolUse[] {
  const results = new Map(messages.flatMap((message) => message.results).map((result) => [result.callId, result]));
  return messages.flatMap((message, position) =>
    message.calls.flatMap(({ id, name, input }) => {
      const result = results.get(id);
      return result ? { position, name, input, result } : [];
    }),
  );
}

export function textField(fields: Record<string, unknown>, name: string): string {
  const value = fields[name];
  return typeof value === 'string' ? value : '';
}

/** The file that a use changed, if it changed one. */
export function changedFile({ name, input, result }: ToolUse): string | undefined {
  if (result.isError || !/edit|write/i.test(name)) return undefined;
  return textField(input, 'file_path') || textField(input, 'notebook_path') || undefined;
}
