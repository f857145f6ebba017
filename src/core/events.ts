import type { HostCapabilities } from './capabilities.ts';

/** Where an event comes from. */
export interface Origin {
  host: string;
  session: string;
  cwd: string;
  /** Set inside a subagent, which has a context of its own. */
  agent?: string;
  model?: string;
  /** The path of the host's own record of the session. */
  transcript?: string;
  /** Where the host may keep the session, if not just at `transcript`. Empty for a session that it does not save. */
  hostCopies?: string[];
}

interface BaseEvent {
  origin: Origin;
  can: HostCapabilities;
}

export type ToolKind = 'shell' | 'read' | 'search' | 'fetch' | 'mcp';

export interface BeforeToolEvent extends BaseEvent {
  kind: 'before-tool';
  callId?: string;
  command: string;
  background: boolean;
}

/** A tool's output, as complete as the host lets us have it. */
export interface ToolResult {
  tool: ToolKind;
  /** The host's own name for the tool. */
  toolName: string;
  /** The command as the model wrote it, or the path, pattern or address it asked for. */
  subject: string;
  text: string;
  /** Absent where the host does not tell. */
  exitCode?: number;
  /** What the host would send the model without us, where that is not `text`. */
  hostText?: string;
  /** Why `text` is not the whole output, in a few words for the model. */
  partial?: string;
  /** For a read: the model asked for these very lines, not for the whole file. */
  ranged?: boolean;
}

export interface AfterToolEvent extends BaseEvent {
  kind: 'after-tool';
  callId?: string;
  result: ToolResult;
  /** Nothing of ours can reach the model here. What would have been shortened is stored for recall, and earns no saving. */
  storeOnly?: boolean;
}

export interface PromptEvent extends BaseEvent {
  kind: 'prompt';
  text: string;
}

export interface SessionStartEvent extends BaseEvent {
  kind: 'session-start';
  source: 'startup' | 'resume' | 'clear' | 'compact';
}

/** The host is about to summarise. Added context joins the summariser's instructions. */
export interface CompactEvent extends BaseEvent {
  kind: 'compact';
  trigger: 'manual' | 'auto';
  instructions?: string;
}

export interface TurnEndEvent extends BaseEvent {
  kind: 'turn-end';
  lastMessage: string;
}

export interface SessionEndEvent extends BaseEvent {
  kind: 'session-end';
}

export type LifecycleEvent = SessionStartEvent | CompactEvent | TurnEndEvent | SessionEndEvent;
export type HookEvent = BeforeToolEvent | AfterToolEvent | PromptEvent | LifecycleEvent;
