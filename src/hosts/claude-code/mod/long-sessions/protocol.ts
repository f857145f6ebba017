import type { Origin } from '../../../../core/events.ts';

/** One message as the client shows it to a mod. One that is handed back with no `handle` is built from the rest. */
export interface SessionRow {
  role: 'user' | 'assistant';
  text: string;
  toolUses: { tool_use_id: string; tool: string; input: Record<string, unknown> }[];
  toolResults?: { tool_use_id: string; text: string; isError: boolean }[];
  handle?: string;
}

/** The place of a row that stays as it is, or a new row. */
export type SweptRow = number | SessionRow;

export interface ModelUsage {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
}

/** What the mod can ask of the long-sessions bundle. Each `notice` is for the user. */
export interface Requests {
  prepare: {
    ask: { trigger: string };
    answer: { instructions: string; checkpoint: string; fork?: string; isSave: boolean };
  };
  review: {
    ask: { checkpoint: string; attempt: number; text?: string; reason?: string; usage?: ModelUsage };
    answer: { correction?: string };
  };
  describe: { ask: { checkpoint: string }; answer: { notice: string } };
  sweep: {
    ask: { rows: SessionRow[]; isAsked: boolean };
    answer: { rows?: SweptRow[]; files?: string[]; notice?: string };
  };
  reread: { ask: { callId: string; tokens: number }; answer: object };
  saved: { ask: object; answer: { isWaiting: boolean } };
  advise: {
    ask: { threshold?: number; window?: number };
    answer: { action?: 'sweep' | 'compact'; notice?: string; coldInMs?: number };
  };
}

export interface Envelope<Kind extends keyof Requests> {
  kind: Kind;
  origin: Origin;
  ask: Requests[Kind]['ask'];
}
