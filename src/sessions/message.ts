import type { ToolKind } from '../core/events.ts';
import type { Image } from '../core/image.ts';
import type { RequestUsage } from '../core/usage.ts';

/** One row of a session, in no host's format: a prompt, a whole reply, some results, or the mark of a compaction. */
export interface Message {
  role: 'user' | 'assistant';
  /** What was typed as a prompt or said in a reply, without tool traffic or text that the host added. */
  text: string;
  /** Milliseconds since the epoch. */
  at?: number;
  calls: ToolCall[];
  results: CallResult[];
  /** The user's own words in this row, wherever they typed them. */
  typed?: TypedText[];
  /** The goal that the user set has been met or cleared. */
  endsGoal?: boolean;
  /** Images in a prompt. */
  images?: Image[];
  /** Its text is empty where the host keeps only the encrypted form. */
  thinking?: { text: string };
  /** On a reply that was paid for. */
  usage?: RequestUsage;
  /** When the request for this reply was sent, which is when a cache entry's life starts. */
  startedAt?: number;
  /** On the empty row that marks where the host replaced the context. */
  compaction?: 'summary' | 'sweep';
  /** The host's summary of everything before it, which opens a new context. */
  isSummary?: boolean;
  /** The user went back to an earlier prompt, so this is no longer part of the conversation. It was still paid for. */
  isRewound?: boolean;
  /** Written again after a compaction. The copy of a swept result holds its stub. */
  isCopy?: boolean;
  /** On a compaction: the files that the host put back by itself afterwards. */
  restoredFiles?: string[];
}

/** `agent` starts or hears from a subagent, and `question` asks the user. */
export type CallKind = ToolKind | 'edit' | 'agent' | 'skill' | 'plan' | 'question' | 'todo' | 'other';

export interface ToolCall {
  id: string;
  /** The host's own name for the tool. */
  name: string;
  /** As the model wrote it, in the host's own fields. */
  input: Record<string, unknown>;
  kind: CallKind;
  /** The file that a `read` or an `edit` is about. */
  path?: string;
  /** The command line of a `shell` call. */
  command?: string;
  /** The pattern, address, skill, type of subagent or MCP server that the call names. */
  target?: string;
  /** What an `edit` writes and replaces, joined by newlines. */
  body?: string;
  /** For a `read`: the model asked for certain lines, not for the whole file. */
  isRanged?: boolean;
}

export interface CallResult {
  callId: string;
  text: string;
  isError: boolean;
  images?: Image[];
  /** The host or the user refused the call, so the failure says nothing of the work. */
  neverRan?: boolean;
  /** It must never be swept: the host hangs hidden text on it, or it holds more than text and images. */
  isPinned?: boolean;
}

export interface TypedText {
  /**
   * `queued` was typed while the agent worked, and `refusal` into a permission dialog. `command` is the arguments of a
   * slash command that went to the model, and `local-command` those of one that the host answered itself.
   */
  source: 'prompt' | 'queued' | 'refusal' | 'answer' | 'goal' | 'command' | 'local-command';
  text: string;
  /** The question that was answered, or the command's name with its slash. */
  about?: string;
}

export function emptyMessage(role: Message['role'], at?: number): Message {
  return { role, text: '', at, calls: [], results: [] };
}

export function joinTexts(texts: readonly string[]): string {
  return texts.filter((text) => text !== '').join('\n');
}
