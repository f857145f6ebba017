/** A conversation in no host's format, for the features that read whole sessions. */
export interface Message {
  role: 'user' | 'assistant';
  /** What was typed or said, without tool traffic or text that the host added. */
  text: string;
  /** Milliseconds since the epoch. */
  at?: number;
  calls: ToolCall[];
  results: CallResult[];
  /** The host's summary of everything before it, which opens a new context. */
  isSummary?: boolean;
}

export interface ToolCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
}

export interface CallResult {
  callId: string;
  text: string;
  isError: boolean;
  hasImage?: boolean;
}
