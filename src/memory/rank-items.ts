import type { Runtime } from '../config/runtime.ts';
import { DAY_MS } from '../core/time.ts';
import { type Term, termsOf } from '../search/terms.ts';
import { type Evidence, evidenceFor } from './evidence.ts';
import type { Item } from './items.ts';

export interface RankedItem {
  item: Item;
  /** From 0 to 1 at the default weights. Absent for an item that is given whatever the prompt. */
  score?: number;
  /** Where to start in a text that is too long to give whole. */
  offset: number;
}

/** How sure a match must be. `asked` is for keywords that a user typed in order to look something up. */
const MIN_CONFIDENCE = { strict: 0.38, normal: 0.2, asked: 0 };
/** Beside a clear match, a much weaker one is noise. */
const MIN_SHARE_OF_BEST = 0.4;
const PRIORITY_SCORE = { critical: 1, normal: 0.5, archive: 0 };
const RECENCY_HALF_LIFE_MS = 30 * DAY_MS;
/** What a long prompt is about stands at its ends; the middle is mostly pasted. */
const PROMPT_END_CHARS = 400;
const SHORT_PROMPT_WORDS = 6;

export type Strictness = keyof typeof MIN_CONFIDENCE;

function scoreOf({ item, confidence }: Evidence, { settings, now }: Runtime): number {
  const recency = 0.5 ** (Math.max(now() - item.updatedAt, 0) / RECENCY_HALF_LIFE_MS);
  return (
    settings['context.keywordWeight'] * (1 - Math.exp(-confidence)) +
    settings['context.recencyWeight'] * recency +
    settings['context.priorityWeight'] * PRIORITY_SCORE[item.priority]
  );
}

/** "We" and "our" show that a prompt is about this project. A textbook question seldom is. */
function doubtOf(typed: string): number {
  const prompt = endsOf(typed).toLowerCase();
  if (/\b(?:we|our|us)\b/.test(prompt)) return 0.8;
  return /^(?:explain\b|what(?:'s| is) (?:the difference|an? )|write an? (?:function|script|program)\b)/.test(prompt)
    ? 1.3
    : 1;
}

/** The more words a prompt has, and the more items there are, the more they share by chance. */
function chanceOf(terms: readonly Term[], itemCount: number): number {
  const words = terms.filter((term) => term.words.length === 1).length;
  return Math.max(words / SHORT_PROMPT_WORDS, 1) * (1 + 0.15 * Math.log10(itemCount));
}

function endsOf(prompt: string): string {
  if (prompt.length <= 2 * PROMPT_END_CHARS) return prompt;
  return `${prompt.slice(0, PROMPT_END_CHARS)}\n${prompt.slice(-PROMPT_END_CHARS)}`;
}

/** The items that bear on a prompt, best first. Words alone decide whether one does; age and priority only order them. */
export function rankItems(
  runtime: Runtime,
  prompt: string,
  items: readonly Item[],
  strictness: Strictness,
): RankedItem[] {
  if (items.length === 0) return [];
  const terms = termsOf(endsOf(prompt));
  const evidence = evidenceFor(terms, items);
  const best = evidence.reduce((most, { confidence }) => Math.max(most, confidence), 0);
  const needed = MIN_CONFIDENCE[strictness] * doubtOf(prompt) * chanceOf(terms, items.length);
  const floor = strictness === 'asked' ? 0 : Math.max(needed, best * MIN_SHARE_OF_BEST);
  return evidence
    .filter(({ confidence }) => confidence >= floor)
    .map((each) => ({ item: each.item, offset: each.offset, score: scoreOf(each, runtime) }))
    .filter(({ score }) => score >= runtime.settings['context.minInjectionScore'])
    .sort((a, b) => b.score - a.score);
}
