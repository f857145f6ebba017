import type { Advice, AdviceQuestion } from '../../../compression/sweep/advise.ts';
import type { Settings } from '../../../config/schema.ts';
import type { Origin } from '../../../core/events.ts';
import type { Image } from '../../../core/image.ts';
import type { Fault } from '../../../core/notices.ts';
import type { PingQuestion } from '../../../prompt-cache/live-pings.ts';

/** The name under which the model sees the tool that the mod registers. */
export const FETCH_TOOL = 'mcp__spillway__fetch';

/** How one thread can get hidden text back with no prompt: our tool, the client's Read, or our CLI. */
export type WayBack = 'tool' | 'file' | 'shell';

/** What the mod needs to settle most calls by itself. Every reply brings it up to date. */
export interface ModConfig {
  active: boolean;
  settings: Settings;
  artifactsFolder: string;
}

/** What comes of a payload that a command hook would have been given. */
export interface HookAnswer {
  /** The rewritten command. */
  command?: string;
  /** A structured result in place of the tool's own. */
  output?: unknown;
  /** Text for the model, to follow the result or the prompt. */
  context?: string;
  /** The final text of the result, where no structured form can carry it. */
  text?: string;
  /** Where the whole result is, if it was shortened. */
  artifact?: string;
  /** For the user alone. */
  notice?: string;
}

export interface ModelUsage {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
  ephemeral_1h_input_tokens?: number;
}

/** What the mod can ask of its child process. Each `notice` is for the user. */
export interface Requests {
  start: { ask: object; answer: { notice?: string } };
  saving: { ask: object; answer: { tokens?: number } };
  hook: { ask: object; answer: HookAnswer };
  fetch: {
    ask: { callId: string; input: Record<string, unknown> };
    answer: { text: string; isError?: boolean; image?: Image };
  };
  /** For a command line that reads our store: the same line with `echo` in place of that call. */
  ownCall: { ask: { command: string }; answer: { rest?: string } };
  /** After an edit, running the same command again is ordinary work. */
  prepare: {
    ask: { trigger: string; way?: WayBack };
    answer: { instructions: string; checkpoint: string; fork?: string; isSave: boolean };
  };
  review: {
    ask: { checkpoint: string; attempt: number; text?: string; reason?: string; usage?: ModelUsage };
    answer: { correction?: string };
  };
  describe: { ask: { checkpoint: string }; answer: { notice: string } };
  saved: { ask: object; answer: { isWaiting: boolean } };
  advise: { ask: AdviceQuestion; answer: Advice };
  ping: { ask: PingQuestion; answer: { at?: number; model?: string } };
  pinged: { ask: { startedAt: number; usage: ModelUsage; model?: string }; answer: object };
  defer: { ask: { hostVersion: string }; answer: { tools: string[] } };
  deferred: { ask: { tools: string[] }; answer: object };
  used: { ask: { tool: string }; answer: object };
  loaded: { ask: { hostVersion: string }; answer: { isSeen: boolean } };
}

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
  fault?: Fault;
  /** The child has grown too large, and ends after this reply. */
  isLast?: boolean;
}
