/** The part of opencode's plugin interface that we use. */

type ForSession = { path: { id: string }; query?: { limit: number } };

export interface OpencodeInput {
  directory: string;
  client: {
    session: {
      get(request: ForSession): Promise<{ data?: { parentID?: string } }>;
      messages(request: ForSession): Promise<{ data?: unknown[] }>;
    };
    tui: { showToast(request: { body: { message: string; variant: 'info' } }): Promise<unknown> };
  };
}

export interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

export type ToolArgs = Record<string, unknown>;

export interface ToolOutput {
  output: string;
  metadata?: unknown;
}

export interface UserMessage {
  message: { id: string };
  parts: { id: string; sessionID: string; messageID: string; type: string; text?: string; synthetic?: boolean }[];
}

type Hook<Input, Output> = (input: Input, output: Output) => Promise<unknown>;

/** A hook answers by changing its second argument in place. */
export interface OpencodeHooks {
  'tool.execute.before': Hook<ToolCall, { args: ToolArgs }>;
  'tool.execute.after': Hook<ToolCall & { args: ToolArgs }, ToolOutput>;
  'chat.message': Hook<{ sessionID: string }, UserMessage>;
  'chat.params': Hook<{ sessionID: string; agent: string; model?: { id: string } }, unknown>;
  'experimental.session.compacting': Hook<{ sessionID: string }, { context: string[]; prompt?: string }>;
  'experimental.text.complete': Hook<{ sessionID: string }, { text: string }>;
  event(input: {
    event: { type: string; properties?: { sessionID?: string; info?: Record<string, unknown> } };
  }): Promise<unknown>;
}
