import { counted, dollars } from '../../core/figures.ts';
import { labelOf } from '../usage/label.ts';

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

const FEW_SESSIONS = 5;

export function savingSentence({ saving_usd, bill_saved_pct }: AdviceReport['advice'][number]): string {
  return `Would have saved about ${dollars(saving_usd)}, or ${bill_saved_pct}% of the bill.`;
}

export function habitSentence({ title, requests, cost_usd, instead }: Habit): string {
  return `${title} cost ${dollars(cost_usd)}, in ${counted(requests, 'request')}. ${instead}`;
}

/** What was read, and what came of it. */
export function adviceIntro(report: AdviceReport): string {
  const { advice, too_thin, sessions, requests, bill_usd, unread_transcripts } = report;
  const read = `${counted(sessions, unread_transcripts > 0 ? 'latest session' : 'session')} of ${counted(requests, 'request')}`;
  if (sessions === 0) return 'There is no session to advise from yet. Ask again after a few days of work.';
  if (too_thin) return `There is too little to advise from: ${read}. Ask again after a few days of work.`;
  const cost = `On today’s client, your ${read} would cost ${dollars(bill_usd)} at API list prices.`;
  return advice.length > 0 ? cost : `${cost} There is nothing worth changing: no setting would have saved much.`;
}

/** How far to trust the advice. */
export function adviceNotes({ advice, sessions, unpriced_models }: AdviceReport): string[] {
  if (advice.length === 0) return [];
  return [
    'Each figure is an estimate from replaying your sessions on today’s client, with Spillway and that one change, so they do not add up.',
    advice.some(({ command }) => /^export |--settings/.test(command)) &&
      'An `export` or a `--settings` lasts for one terminal or run. To keep it, put it in your shell’s profile or the host’s settings file.',
    sessions < FEW_SESSIONS && 'So few sessions may not be typical of your work.',
    unpriced_models.length > 0 &&
      `Prices are estimated from similar models for ${labelOf(unpriced_models.join(', '), 200)}.`,
  ].filter((note) => note !== false);
}
