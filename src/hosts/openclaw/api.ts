/** The part of OpenClaw's plugin interface that we use. */

export interface ToolPolicy {
  allow?: string[];
  deny?: string[];
  exec?: { mode?: string; security?: string; ask?: string; host?: string };
  fs?: { workspaceOnly?: boolean };
}

interface OpenClawConfig {
  tools?: ToolPolicy;
  mcp?: { servers?: Record<string, { enabled?: boolean }> };
  session?: { store?: string };
  agents?: { entries?: Record<string, { tools?: ToolPolicy }> };
  plugins?: {
    entries?: Record<string, { hooks?: { allowConversationAccess?: boolean; allowPromptInjection?: boolean } }>;
  };
}

export interface RunContext {
  agentId?: string;
  sessionId?: string;
  sessionKey?: string;
  runId?: string;
  workspaceDir?: string;
  trigger?: string;
}

export type ToolArgs = Record<string, unknown>;

export interface ToolCall {
  toolName: string;
  toolCallId?: string;
  toolKind?: string;
  params: ToolArgs;
}

export interface ToolOutput {
  content: { type: string; text?: string }[];
  details?: unknown;
}

export interface FinishedCall {
  toolName: string;
  toolCallId: string;
  args: ToolArgs;
  cwd?: string;
  result: ToolOutput;
}

interface AgentEvent {
  runId: string;
  stream: string;
  data?: { toolCallId?: string; partialResult?: { details?: { sessionId?: string } } };
}

interface HookEvents {
  before_tool_call: ToolCall;
  before_prompt_build: { prompt: string; currentUserMessage?: string; messages?: { timestamp?: number }[] };
  model_call_started: { runId: string; model: string; contextTokenBudget?: number };
  message_received: { content: string; sessionKey?: string };
  session_start: unknown;
  session_end: { reason?: string };
  resolve_exec_env: unknown;
}

type SessionRef = Pick<RunContext, 'agentId' | 'sessionKey'>;

export interface OpenClawApi {
  pluginConfig?: Record<string, unknown>;
  lifecycle: { onDispose?(cleanUp: () => void): void };
  logger: { info(message: string): void };
  runtime: {
    config: { current(): OpenClawConfig };
    events: { onAgentEvent(listener: (event: AgentEvent) => void): () => void };
    sandbox: { resolveWorkspaceAuthority(session: SessionRef & { config: OpenClawConfig }): { sandboxed: boolean } };
    agent: {
      resolveAgentWorkspaceDir(config: OpenClawConfig, agentId?: string): string;
      session: {
        resolveStorePath(store: string | undefined, agent: Pick<RunContext, 'agentId'>): string;
        getSessionEntry(
          session: SessionRef,
        ): { permissionMode?: string; execHost?: string; sandbox?: string } | undefined;
      };
    };
  };
  on<Name extends keyof HookEvents>(
    name: Name,
    handler: (event: HookEvents[Name], context: RunContext) => unknown,
    options?: { priority?: number; matcher?: string[] },
  ): void;
  registerAgentToolResultMiddleware(
    handler: (call: FinishedCall, context: RunContext) => Promise<{ result: ToolOutput } | undefined>,
    options: { runtimes: string[] },
  ): void;
}
