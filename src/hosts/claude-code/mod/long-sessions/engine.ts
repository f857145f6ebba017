import type { Engine } from '../engine.ts';
import type { ModelUsage, SessionRow } from './protocol.ts';

export interface ModelReply {
  text?: string;
  reason?: string;
  usage?: ModelUsage;
}

export interface ContextUsage {
  tokens?: number;
  window: number;
  breakdown?: { autoCompactThreshold?: number };
}

export interface Timer {
  cancel(): void;
}

/** What long sessions use of the mod interface besides. All of it is in both 2.1.310 and 2.1.358. */
export interface SessionEngine extends Engine {
  session: Engine['session'] & {
    model(): Promise<string>;
    usage(detail?: { breakdown: 'summary' }): Promise<{ context: ContextUsage }>;
  };
  model: {
    fork(request: { prompt: string }): Promise<ModelReply>;
    complete(request: { model: string; prompt: string; maxTokens: number; timeoutMs: number }): Promise<ModelReply>;
  };
  command: { run(command: SlashCommand): Promise<unknown> };
  clock: { after(ms: number, then: () => unknown): Timer };
  ui: { log(text: string): void };
}

export interface SlashCommand {
  command: string;
  args?: string;
}

export interface Compaction {
  trigger: 'manual' | 'auto' | 'plugin' | 'precompute';
  agentId?: string;
  instructions?: string;
  messages: SessionRow[];
}

export interface CompactionResult {
  messages?: SessionRow[];
  skip?: string;
  tokensBefore?: number;
  tokensAfter?: number;
}

export interface TurnEnd {
  reason: 'answer' | 'aborted' | 'refusal' | 'error';
  agentId?: string;
}

export interface SessionOn {
  <Input, Output>(event: string, hook: SessionHook<Input, Output>): void;
  <Input, Output>(event: string, matcher: object, hook: SessionHook<Input, Output>): void;
}

type SessionHook<Input, Output> = (
  $: SessionEngine,
  input: Input,
  next: (input: Input) => Promise<Output>,
) => Promise<Output>;
