import type { Runtime } from '../config/runtime.ts';
import { DAY_MS } from '../core/time.ts';
import { type Phrasing, phrasing } from '../rules/wording.ts';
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

const MIN_CONFIDENCE = { strict: 0.38, normal: 0.2 };
/**
 * What the needed confidence is multiplied by. A summary is long, and in the very words of the project,
 * so it shares some with nearly every prompt.
 */
const THRESHOLD_FACTOR = { ours: 0.8, textbook: 1.3, summary: 1.5 };
/** Beside a clear match, a much weaker one is noise. */
const MIN_SHARE_OF_BEST = 0.4;
const PRIORITY_SCORE = { critical: 1, normal: 0.5, archive: 0 };
const RECENCY_HALF_LIFE_MS = 30 * DAY_MS;
/** What a long prompt is about stands at its ends; the middle is mostly pasted. */
const PROMPT_END_CHARS = 400;
const SHORT_PROMPT_WORDS = 6;

/** `asked` is for keywords typed in order to look something up, where any match is wanted. */
export type Strictness = keyof typeof MIN_CONFIDENCE | 'asked';

function scoreOf({ item, confidence }: Evidence, { settings, now }: Runtime): number {
  const recency = 0.5 ** (Math.max(now() - item.updatedAt, 0) / RECENCY_HALF_LIFE_MS);
  return (
    settings['context.keywordWeight'] * (1 - Math.exp(-confidence)) +
    settings['context.recencyWeight'] * recency +
    settings['context.priorityWeight'] * PRIORITY_SCORE[item.priority]
  );
}

/** A prompt that says "we" is about this project, and a textbook question seldom is. */
function thresholdFactor({ has, position }: Phrasing): number {
  if (has('ours')) return THRESHOLD_FACTOR.ours;
  return position('textbook') === 0 ? THRESHOLD_FACTOR.textbook : 1;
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

function convincing(evidence: readonly Evidence[], needed: number): Evidence[] {
  const summaries = evidence
    .filter(({ item, confidence }) => item.kind === 'summary' && confidence >= needed * THRESHOLD_FACTOR.summary)
    .sort((a, b) => b.confidence - a.confidence);
  const others = evidence.filter(({ item }) => item.kind !== 'summary');
  const floor = others.reduce((most, { confidence }) => Math.max(most, confidence * MIN_SHARE_OF_BEST), needed);
  return [...others.filter(({ confidence }) => confidence >= floor), ...summaries.slice(0, 1)];
}

/** The items that bear on a prompt, best first. Words alone decide whether one does; age and priority only order them. */
export function rankItems(
  runtime: Runtime,
  prompt: string,
  items: readonly Item[],
  strictness: Strictness,
): RankedItem[] {
  if (items.length === 0) return [];
  // The many words of a link's path would each count as a match, though they are one thing.
  const text = endsOf(prompt).replace(/https?:\/\/([^\s/]+)\S*/g, '$1');
  const terms = termsOf(text);
  const evidence = evidenceFor(terms, items);
  if (evidence.length === 0) return [];
  return (
    strictness === 'asked'
      ? evidence
      : convincing(
          evidence,
          MIN_CONFIDENCE[strictness] * chanceOf(terms, items.length) * thresholdFactor(phrasing(text)),
        )
  )
    .map((each) => ({ item: each.item, offset: each.offset, score: scoreOf(each, runtime) }))
    .filter(({ score }) => score >= runtime.settings['context.minInjectionScore'])
    .sort((a, b) => b.score - a.score);
}
