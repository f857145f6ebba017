/** The part of opencode's plugin interface that we use. */

import type { Fields } from '../../sessions/fields.ts';
import type { OpencodeMessage } from './messages.ts';

type ForSession = { path: { id: string } };

/** `permission` is a tool's name, in which `*` and `?` are wildcards. The last rule that matches decides. */
export interface PermissionRule {
  permission: string;
  pattern: string;
  action: 'allow' | 'ask' | 'deny';
}

export interface CompactionConfig {
  auto?: boolean;
  prune?: boolean;
  reserved?: number;
}

export interface Model {
  id: string;
  limit?: { context: number; input?: number; output: number };
}

export interface OpencodeInput {
  directory: string;
  /** The repository's root, from which rules name files. */
  worktree?: string;
  client: {
    app: { agents(): Promise<{ data?: { name: string; permission: PermissionRule[] }[] }> };
    config: { providers(): Promise<{ data?: { providers: { id: string; models: Record<string, Model> }[] } }> };
    session: {
      get(request: ForSession): Promise<{ data?: { parentID?: string; permission?: PermissionRule[] } }>;
      messages(request: ForSession): Promise<{ data?: OpencodeMessage[] }>;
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
  message: { id: string; agent?: string };
  parts: { id: string; sessionID: string; messageID: string; type: string; text?: string; synthetic?: boolean }[];
}

interface ToolContext {
  sessionID: string;
  callID?: string;
  agent: string;
  /** Throws unless the user's rules, or the user, allow it. */
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: object }): Promise<void>;
}

export interface PluginTool {
  description: string;
  /** A zod schema for each argument. */
  args: Record<string, unknown>;
  execute(args: ToolArgs, context: ToolContext): Promise<{ output: string; attachments?: object[] }>;
}

type Hook<Input, Output> = (input: Input, output: Output) => Promise<unknown>;

/** A hook answers by changing its second argument in place. */
export interface OpencodeHooks {
  tool?: Record<string, PluginTool>;
  config(config: { compaction?: CompactionConfig }): Promise<void>;
  'experimental.chat.messages.transform': Hook<object, { messages: OpencodeMessage[] }>;
  'shell.env': Hook<{ sessionID?: string }, { env: Record<string, string> }>;
  'tool.execute.before': Hook<ToolCall, { args: ToolArgs }>;
  'tool.execute.after': Hook<ToolCall & { args: ToolArgs }, ToolOutput>;
  'chat.message': Hook<{ sessionID: string }, UserMessage>;
  'chat.params': Hook<{ sessionID: string; agent: string; model?: Model }, unknown>;
  'experimental.session.compacting': Hook<{ sessionID: string }, { context: string[]; prompt?: string }>;
  'experimental.text.complete': Hook<{ sessionID: string }, { text: string }>;
  event(input: { event: { type: string; properties?: { sessionID?: string; info?: Fields } } }): Promise<unknown>;
}
