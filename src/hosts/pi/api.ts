/** The part of pi's extension interface that we use. */

import type { Fields } from '../../sessions/fields.ts';

export interface PiContext {
  cwd: string;
  model?: { id: string; provider: string; contextWindow: number };
  ui: { notify(message: string, level: 'info'): void };
  sessionManager: {
    getSessionId(): string;
    /** Undefined with `--no-session`. */
    getSessionFile(): string | undefined;
    /** `parentSession` is the file of the session that this one was forked from. */
    getHeader?(): { parentSession?: string } | null;
    /** The entries from the first to the present one, without abandoned branches. */
    getBranch(): Fields[];
  };
}

export interface ToolCallEvent {
  toolName: string;
  toolCallId: string;
  /** Set where a script or another tool made the call, and gets its result in place of the model. */
  parentToolCallId?: string;
  input: Fields;
}

export interface ToolResultEvent extends ToolCallEvent {
  content: Fields[];
  details?: unknown;
  structuredContent?: unknown;
  isError: boolean;
}

/** The messages that the summariser is about to be given. */
interface Preparation {
  messagesToSummarize: readonly Fields[];
  turnPrefixMessages: readonly Fields[];
}

interface Events {
  before_agent_start: { prompt?: string };
  tool_call: ToolCallEvent;
  tool_result: ToolResultEvent;
  /** Before each request, with a copy of its messages. */
  context: { messages: Fields[] };
  agent_end: { messages: Fields[] };
  session_before_compact: { preparation: Preparation; reason: string };
  session_compact: object;
  session_shutdown: { reason: string };
}

interface PiTool {
  name: string;
  label: string;
  description: string;
  /** A JSON Schema. */
  parameters: object;
  execute(callId: string, input: unknown, signal: unknown, onUpdate: unknown, context: PiContext): Promise<object>;
}

export interface PiApi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: PiContext) => Promise<unknown>,
  ): void;
  registerTool(tool: PiTool): void;
  getActiveTools(): string[];
  /** Older releases lack it. */
  getSettings?(): { compaction?: { enabled?: boolean; reserveTokens?: number } };
  /** Adds an entry to the session that the model is not sent. */
  appendEntry(customType: string, data: unknown): void;
}
