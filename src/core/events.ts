/** What a host can do for one event. The pipeline reads this, never the host's name. */
export interface HostCapabilities {
  /**
   * Which rewrites leave the host's permission decision alone.
   * `any`: the adapter has the host judge the original command. `none`: no rewrite.
   */
  rewrite: 'any' | 'none';
  /**
   * Set where commands run in the user's own bash or zsh. A rewrite then gives way to their aliases and functions, and
   * keeps the reading of a host that judges a status by the name of the line's last command.
   */
  usersShell?: boolean;
  /** Whether the model will get our text in place of this result. If not, we can only add text after it. */
  replace: boolean;
  /** The longest replacement that reaches the model whole, where that is less than `MAX_REPLACEMENT_CHARS`. */
  maxResultChars?: number;
  /** The most text the host passes on from one hook, in characters. */
  maxContextChars: number;
  /** Set where a resumed session no longer holds what was added at its start. */
  dropsStartContext?: boolean;
  /** Set where our code inside the host asks by itself for the notes at a compaction, and for offers between turns. */
  asksForNotes?: boolean;
  /** A tool of ours that gets hidden text back with no shell and no prompt. */
  fetchTool?: string;
  /** How the agent starts our CLI from its shell with no prompt. Absent where it must read the artifact's file. */
  cliCommand?: string;
  /** Where the agent finds a copy of each artifact's file, on a host that would ask before it opens our store. */
  copiesFolder?: string;
}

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

/** Whether a host's rules now deny a call that was made `at` some earlier time. `commands` gives each one's words. */
export type Denies = (call: { tool: string; subject: string; at: number; commands(): string[][] }) => boolean;

export interface PromptEvent extends BaseEvent {
  kind: 'prompt';
  text: string;
  /** From a host whose rules we can read. */
  denies?: Denies;
  /** When the deny rules last changed, on a host that cannot be asked whether they cover what was stored before. */
  rulesChangedAt?: number;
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

/** What a feature adds at a prompt or at a point in a session's life. */
export interface Contribution {
  /** For the model. The pipeline charges it to the ledger under `op`. */
  text?: string;
  op: 'recall' | 'memory' | 'checkpoint' | 'notice';
  /** For the user alone; it costs no tokens. */
  notice?: string;
}

/**
 * A feature's answer to an event. The tables in `src/entry/stages/` list the handlers in order, and each must keep its
 * text within `roomChars`, which is what the ones before it have left.
 */
export type FeatureHandler<Event, Runtime> = (
  event: Event,
  runtime: Runtime,
  roomChars: number,
) => Contribution | readonly Contribution[] | undefined;
