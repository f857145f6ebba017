import type { ModelUsage } from './protocol.ts';

/** The part of Claude Code's mod interface that we use. */
export interface Engine {
  plugin: { root: string };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value: string | undefined): Promise<void> };
  settings: { read(only?: { source: 'policy' }): Promise<ClientSettings> };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    model(): Promise<string>;
    messages(): Promise<{ toolResults?: { text: string }[] }[]>;
    append(row: { message: { type: 'user'; content: ContentBlock[] } }): Promise<unknown>;
    version(): Promise<{ version: string }>;
    usage(detail?: {
      breakdown: 'summary';
    }): Promise<{ context: ContextUsage; promptCache?: { expiresAt?: number; ttl: '5m' | '1h' } }>;
    info(): Promise<{ state?: { status: 'busy' | 'waiting' | 'idle' } }>;
  };
  agent: { list(): Promise<{ id: string; type: string; status: string; parentId?: string }[]> };
  tool: {
    check(call: { tool: string; input: unknown }): Promise<Verdict>;
    list(): Promise<{ name: string }[]>;
    register(spec: object): Promise<unknown>;
  };
  process: {
    run(argv: string[], init: { stdin: string; timeoutMs: number }): Promise<{ stdout: string; stderr: string }>;
    open(request: { argv: string[] }): Promise<{ token: string }>;
    send(request: { token: string; text: string }): Promise<void>;
    read(request: { token: string }): Promise<{ stream?: 'stdout' | 'stderr'; text?: string; exit?: unknown }>;
    close(request: { token: string }): Promise<void>;
  };
  model: {
    fork(request: { prompt: string }, options?: { signal: AbortSignal }): Promise<ModelReply>;
    complete(
      request: {
        prompt: string;
        maxTokens: number;
        timeoutMs: number;
        model?: string;
        from?: { agentId?: string };
      },
      options?: { signal: AbortSignal },
    ): Promise<ModelReply>;
  };
  command: { run(command: SlashCommand): Promise<unknown>; register(spec: object): Promise<unknown> };
  clock: { now(): Promise<number>; after(ms: number, then: () => unknown): Timer };
  ui: {
    status(text: string | undefined): void;
    log(text: string): void;
    invalidate(event: 'ui.render' | 'tool.describe'): void;
  };
}

interface ClientSettings {
  permissions?: { deny?: string[] };
  promptCacheTtl?: string;
  sandbox?: { enabled?: boolean };
  hooks?: Record<string, unknown>;
}

export interface Verdict {
  decision: 'allow' | 'ask' | 'deny';
  reason?: string;
  /** Each of these names who decided, when it was not merely the client's default for an unknown command. */
  rule?: string;
  hook?: string;
  setting?: string;
  plugin?: string;
  /** The most that an organisation lets this tool be given. */
  ceiling?: string;
}

export interface ModelReply {
  text?: string;
  reason?: string;
  /** Of an answer from the API that was an error. */
  status?: number;
  usage?: ModelUsage;
}

interface ContextUsage {
  tokens?: number;
  window: number;
  breakdown?: {
    skills?: { skillFrontmatter: { name: string; source: string }[] };
    agents?: { agentType: string; source: string }[];
    autoCompactThreshold?: number;
    autocompactSource?: string;
  };
}

export interface Timer {
  cancel(): void;
}

export interface SlashCommand {
  command: string;
  args?: string;
}

export interface CommandAnswer {
  text?: string;
  /** For the model, which reads it with the next prompt. */
  context?: string[];
  isTextDisplayOnly?: true;
}

/** One thing on the screen, about to be drawn. */
export interface Drawing<Props> {
  props: Props;
}

/** What a command hook would get on its standard input. */
export interface ClassicPayload {
  session_id: string;
  cwd: string;
  transcript_path?: string;
  permission_mode?: string;
  agent_id?: string;
  agent_type?: string;
  model?: unknown;
  source?: string;
  /** At a resume. */
  seconds_since_last_response?: number;
  prompt_cache_likely_expired?: boolean;
  prompt?: string;
  last_assistant_message?: string;
}

export interface ToolPayload extends ClassicPayload {
  tool_name: string;
  tool_use_id: string;
  tool_input: Record<string, unknown>;
  tool_response?: unknown;
  error?: string;
}

export interface ClassicAnswer {
  block?: string;
  preventContinuation?: true;
  additionalContext?: string[];
  updatedToolOutput?: unknown;
  updatedMCPToolOutput?: unknown;
}

/** A tool's input, with these fields beside it. */
export interface ToolCall extends Record<string, unknown> {
  tool: string;
  tool_use_id: string;
  agentId?: string;
}

export interface CallAnswer {
  allow?: true;
  ask?: string;
  deny?: string;
  updatedInput?: Record<string, unknown>;
}

export interface ContentBlock {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: string | ContentBlock[];
  is_error?: boolean;
}

export interface AppendedRow {
  agentId?: string;
  /** `name` is a notice's kind. */
  message: { name?: string; role?: string; content: ContentBlock[] };
}

export interface CheckQuestion {
  tool: string;
  input: Record<string, unknown>;
}

export interface Compaction {
  trigger: 'manual' | 'auto' | 'plugin' | 'precompute';
  agentId?: string;
  instructions?: string;
  messages: { handle?: string; toolUses: { tool: string }[] }[];
}

export interface CompactionResult {
  messages?: unknown[];
  skip?: string;
  tokensBefore?: number;
  tokensAfter?: number;
}

export interface TurnEnd {
  reason: 'answer' | 'aborted' | 'refusal' | 'error';
  agentId?: string;
  /** Of all its requests. */
  usage?: ModelUsage & { model: string };
}

export type Next<Input, Output> = (input: Input) => Promise<Output>;
type Hook<Input, Output> = ($: Engine, input: Input, next: Next<Input, Output>) => Promise<Output>;

export interface On {
  <Input, Output>(event: string, hook: Hook<Input, Output>): void;
  <Input, Output>(event: string, matcher: object, hook: Hook<Input, Output>): void;
}
