/** One change that a user could make. */
export interface Advice {
  /** Stable, for programs: `install`, `sweep`, `auto`, `unused-plugin` and so on. */
  id: string;
  title: string;
  /** What the replayed sessions would have cost less, with this change alone. */
  saving_usd: number;
  gives_up: string;
  command: string;
}

/** A way of working that made the host write a cached context again. */
export interface Habit {
  reason: string;
  title: string;
  requests: number;
  /** Over what reading the context from the cache would have cost. */
  cost_usd: number;
  instead: string;
}

/** The JSON of `spillway advise`. */
export interface AdviceReport {
  /** Largest saving first. */
  advice: (Advice & { bill_saved_pct: number })[];
  habits: Habit[];
  /** There are too few requests to advise from, and both lists are empty. */
  too_thin: boolean;
  sessions: number;
  requests: number;
  bill_usd: number;
  /** Older transcripts that were left unread, to keep the answer quick. */
  unread_transcripts: number;
  unpriced_models: string[];
}
