/** The part of Claude Code's mod interface that we use. All of it is in both 2.1.310 and 2.1.358. */
export interface Engine {
  plugin: { root: string };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value: string): Promise<void> };
  session: { id(): Promise<string>; cwd(): Promise<string> };
  fs: { stat(path: string): Promise<{ kind: string; size: number }>; read(path: string): Promise<string> };
  tool: { check(call: { tool: string; input: unknown }): Promise<Verdict> };
  process: {
    run(argv: string[], init: { stdin: string; timeoutMs: number }): Promise<{ exitCode: number; stdout: string }>;
  };
}

export interface Verdict {
  decision: 'allow' | 'ask' | 'deny';
  reason?: string;
  /** Each of these names who decided, when it was not merely the client's default for an unknown command. */
  rule?: string;
  hook?: string;
  setting?: string;
  plugin?: string;
}

export interface ClassicPayload {
  session_id: string;
  cwd: string;
  permission_mode?: string;
}

export interface ToolPayload extends ClassicPayload {
  tool_name: string;
  tool_use_id: string;
  tool_input: Record<string, unknown>;
  tool_response?: unknown;
  error?: string;
}

export interface ToolCall extends Record<string, unknown> {
  tool: string;
  tool_use_id: string;
}

export interface CallAnswer {
  allow?: true;
  ask?: string;
  deny?: string;
  updatedInput?: Record<string, unknown>;
}

export interface ResultAnswer {
  block?: string;
  additionalContext?: string[];
  updatedToolOutput?: unknown;
  updatedMCPToolOutput?: unknown;
}

export interface ContentBlock {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: string | ContentBlock[];
}

export interface AppendedRow {
  message: { content: ContentBlock[] };
}

export interface CheckQuestion {
  tool: string;
  input: Record<string, unknown>;
  tool_use_id?: string;
}

export type Next<Input, Output> = (input: Input) => Promise<Output>;
export type Hook<Input, Output> = ($: Engine, input: Input, next: Next<Input, Output>) => Promise<Output>;

export interface On {
  <Input, Output>(event: string, hook: Hook<Input, Output>): void;
  <Input, Output>(event: string, matcher: object, hook: Hook<Input, Output>): void;
}
