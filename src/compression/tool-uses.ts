import type { CallResult, Message, ToolCall } from '../sessions/message.ts';

/** A call with what came of it. */
export interface ToolUse extends ToolCall {
  position: number;
  result: CallResult;
}

export function toolUsesOf(messages: readonly Message[]): ToolUse[] {
  const results = new Map(messages.flatMap((message) => message.results).map((result) => [result.callId, result]));
  return messages.flatMap((message, position) =>
    message.calls.flatMap((call) => {
      const result = results.get(call.id);
      return result ? { ...call, position, result } : [];
    }),
  );
}

export function textField(fields: Record<string, unknown>, name: string): string {
  const value = fields[name];
  return typeof value === 'string' ? value : '';
}

/** The file that a use changed, if it changed one. */
export function changedFile({ kind, path, result }: ToolUse): string | undefined {
  return kind === 'edit' && !result.isError ? path : undefined;
}
