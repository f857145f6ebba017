import type { Settings } from '../../../config/schema.ts';
import type { Origin } from '../../../core/events.ts';
import type { Image } from '../../../core/image.ts';
import type { LimitFigures } from '../../../core/status.ts';
import type { Pause } from '../../../prompt-cache/lifetime.ts';
import type { PingQuestion } from '../../../prompt-cache/live-pings.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import type { ListingKind } from '../listing-text.ts';
import type { CheckQuestion } from './engine.ts';

/** The name under which the model sees the tool that the mod registers. */
export const FETCH_TOOL = 'mcp__spillway__fetch';

/** How one thread can get hidden text back with no prompt: our tool, the client's Read, or our CLI. */
export type WayBack = 'tool' | 'file' | 'shell';

/** The client writes a reply or a compaction to its transcript only after our hooks have returned. */
export const RECORDED_AFTER_MS = 1000;
/** A cheaper cache miss is not worth a line. */
export const COSTLY_MISS_USD = 0.25;

/** What the mod needs to settle most calls by itself. Every reply brings it up to date. */
export interface ModConfig {
  active: boolean;
  settings: Settings;
  artifactsFolder: string;
  hasRtk: boolean;
}

/** A call that has ended, in the client's words. A failure has `error` in place of `tool_response`. */
export interface FinishedCall {
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: Record<string, unknown>;
  tool_response?: unknown;
  error?: string;
}

interface Shortened {
  /** A structured result in place of the tool's own. */
  output?: unknown;
  /** Text for the model, to follow the result. */
  context?: string;
  /** The final text of the result, where no structured form can carry it. */
  text?: string;
  /** Where the whole result is. */
  artifact?: string;
}

export interface ModelUsage {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
  ephemeral_1h_input_tokens?: number;
}

/** The events that the mod has its child take through the pipeline. `context` is for the model, `notice` for the user. */
export interface Events {
  rewrite: { ask: { callId: string; command: string }; answer: { command?: string } };
  result: { ask: { call: FinishedCall; way: WayBack }; answer: Shortened };
  prompt: { ask: { text: string; way?: WayBack }; answer: { context?: string; notice?: string } };
  stop: { ask: { lastMessage: string }; answer: { notice?: string } };
}

/** The other work that the mod has its child do. */
export interface Tasks {
  /** It only fetches the config, unless `isOn` turns this session on or off. */
  start: { ask: { isOn?: boolean }; answer: object };
  saving: { ask: object; answer: { usd?: number } };
  turn: { ask: ModelUsage & { model: string }; answer: object };
  fetch: {
    ask: { callId: string; input: Record<string, unknown> };
    answer: { text: string; isError?: boolean; image?: Image };
  };
  /** The artifacts that a call may read, each with the calls behind it. `rest` is the line with `echo` for our command. */
  storeRead: {
    ask: CheckQuestion;
    answer: { rest?: string; reads: { id: string; calls: CheckQuestion[]; isDenied: boolean }[] };
  };
  denied: { ask: { denied: string[]; allowed: string[] }; answer: object };
  prepare: {
    ask: { trigger: string };
    answer: { instructions: string; checkpoint: string; fork?: string; writer?: string };
  };
  review: {
    ask: { checkpoint: string; attempt: number; text?: string; reason?: string; usage?: ModelUsage };
    answer: { correction?: string };
  };
  describe: { ask: { checkpoint: string }; answer: { notice: string } };
  saved: { ask: object; answer: { isWaiting: boolean } };
  /** `usualThreshold` is where the client would have summarised, if this summary came early because of `auto`. */
  notes: { ask: { lastRow?: string; way?: WayBack; usualThreshold?: number }; answer: { text?: string } };
  fresh: { ask: { left: { session: string; transcript: string }; way?: WayBack }; answer: { text?: string } };
  offer: { ask: { canBeAuto: boolean }; answer: { notice?: string } };
  cold: { ask: { resumedAt?: number }; answer: { notice?: string } };
  ping: { ask: PingQuestion; answer: { at?: number; model?: string } };
  pinged: { ask: { usage: ModelUsage; model?: string }; answer: object };
  paused: { ask: Pause & { isSetByUser: boolean }; answer: { takesTheHour: boolean; notice?: string } };
  /** `sources` says where each skill or agent is defined, and `prompt` is the thread's latest. */
  listing: {
    ask: { kind: ListingKind; text: string; sources: Record<string, string>; prompt: string };
    answer: { text: string };
  };
  limits: { ask: { limits: LimitFigures[] }; answer: { notice?: string } };
  misses: { ask: { after: number; causes: string[] }; answer: { until: number; notice?: string } };
  defer: { ask: { hostVersion: string }; answer: { tools: string[] } };
  deferred: { ask: { tools: string[] }; answer: object };
  used: { ask: { tool: string }; answer: object };
  loaded: { ask: { hostVersion: string }; answer: { isSeen: boolean } };
}

export type Requests = Events & Tasks;
export type Ask<Kind extends keyof Requests> = Requests[Kind]['ask'];
export type Answer<Kind extends keyof Requests> = Requests[Kind]['answer'];

export interface Request<Kind extends keyof Requests = keyof Requests> {
  kind: Kind;
  origin: Origin;
  ask: Requests[Kind]['ask'];
}

export interface Reply<Kind extends keyof Requests = keyof Requests> {
  answer?: Requests[Kind]['answer'];
  config?: ModConfig;
  /** Why there is no answer. */
  fault?: string;
  /** The child has grown too large, and ends after this reply. */
  isLast?: boolean;
}

/** What the child does for one of the mod's tasks. */
export type TaskHandler<Kind extends keyof Tasks> = (
  runtime: SessionRuntime,
  origin: Origin,
  ask: Ask<Kind>,
) => Answer<Kind> | Promise<Answer<Kind>>;
