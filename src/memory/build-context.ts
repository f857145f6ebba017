import type { ContextOptions } from '../../hooks/library.d.ts';
import type { Runtime } from '../config/runtime.ts';
import { estimateTokens } from '../core/token-estimate.ts';
import { bundleOf, idOf } from './bundle.ts';
import { type Item, savedItems, summaryItems } from './items.ts';
import { rankItems } from './rank-items.ts';

interface ContextItem extends Pick<Item, 'name' | 'priority' | 'updatedAt' | 'text'> {
  id: string;
  kind: Exclude<Item['kind'], 'checkpoint'>;
  score: number;
  /** Whether `text` is only a part of the item. */
  truncated: boolean;
}

interface ContextBundle {
  query: string;
  budget: number;
  /** Estimated `o200k_base` tokens in `renderedText`. */
  tokens: number;
  items: ContextItem[];
  /** The ids of items that matched and did not fit. */
  leftOut: string[];
  renderedText: string;
}

/** A query of so few words is a list of keywords, where a longer one is a sentence that holds some by chance. */
const MAX_KEYWORDS = 3;

/** The memories, skills and summaries that bear on a query, best first, within a budget. */
export function buildContext(runtime: Runtime, query: string, options: ContextOptions = {}): ContextBundle {
  const { settings } = runtime;
  const { budget = settings['context.maxTokens'] } = options;
  const offered = {
    ...settings,
    'context.includeMemories': options.memories ?? settings['context.includeMemories'],
    'context.includeSkills': options.skills ?? settings['context.includeSkills'],
    'context.includeSummaries': options.summaries ?? settings['context.includeSummaries'],
  };
  const forSentences = settings['grounding.mode'] === 'normal' ? 'normal' : 'strict';
  const strictness = query.trim().split(/\s+/).length <= MAX_KEYWORDS ? 'asked' : forSentences;
  const saved = [savedItems, summaryItems].flatMap((list) => list({ ...runtime, settings: offered }));
  const ranked = rankItems(runtime, query, saved, strictness);
  const unbounded = Number.MAX_SAFE_INTEGER;
  const { text, included, leftOut } = bundleOf(ranked, { chars: unbounded, tokens: budget }, unbounded, settings);
  const items = included.map(({ item, score = 0, text }): ContextItem => {
    const { kind, name, priority, updatedAt } = item;
    return {
      id: idOf(item),
      // Only a prompt is given a checkpoint.
      kind: kind as ContextItem['kind'],
      name,
      priority,
      score: Number(score.toFixed(3)),
      updatedAt,
      text,
      truncated: text !== item.text,
    };
  });
  return { query, budget, tokens: estimateTokens(text), items, leftOut: leftOut.map(idOf), renderedText: text };
}
