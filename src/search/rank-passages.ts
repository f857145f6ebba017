import { matcherOf } from './matcher.ts';
import { type Passages, passagesOf } from './passages.ts';
import type { Term } from './terms.ts';

export interface Searchable {
  /** What the text is, such as the command that printed it. Its words count a little for every passage. */
  title: string;
  passages: Passages;
}

export interface RankedPassage<Source> {
  source: Source;
  at: number;
  score: number;
}

export interface Ranking<Source> {
  /** Best first. Ties keep the order of the sources, then of the lines. */
  passages: RankedPassage<Source>[];
  /** The terms that no passage holds. */
  missing: Term[];
}

/** A record's fields, or a failure's name and message, are often on neighbouring lines. */
const NEARBY_PASSAGES = 8;
/** The share of a term's weight that a passage gets when the term is elsewhere. */
const CREDIT = { adjacent: 0.55, lostPerPassage: 0.03, title: 0.35, sameText: 0.15 };
const PAIR_WEIGHT = 0.5;

/** How much of a term each passage is credited with: its own match, or less for a match nearby or in the title. */
function creditsOf(strengths: Map<number, number>, inTitle: boolean, count: number): Float32Array {
  const credits = new Float32Array(count).fill(inTitle ? CREDIT.title : strengths.size > 0 ? CREDIT.sameText : 0);
  strengths.forEach((strength, at) => {
    const last = Math.min(count - 1, at + NEARBY_PASSAGES);
    for (let near = Math.max(0, at - NEARBY_PASSAGES); near <= last; near++) {
      const share = near === at ? 1 : CREDIT.adjacent - CREDIT.lostPerPassage * Math.abs(near - at);
      credits[near] = Math.max(credits[near] ?? 0, strength * share);
    }
  });
  return credits;
}

/** Scores a passage by the rarity of the terms in and around it. A term in one line of a thousand is worth about 7. */
export function rankPassages<Source extends Searchable>(
  sources: readonly Source[],
  terms: readonly Term[],
): Ranking<Source> {
  const total = sources.reduce((sum, { passages }) => sum + passages.starts.length, 0);
  const titles = passagesOf(sources.map(({ title }) => title));
  const matches = terms.map((term) => {
    const matcher = matcherOf(term);
    const bySource = sources.map(({ passages }) => matcher(passages));
    const holders = bySource.reduce((sum, strengths) => sum + strengths.size, 0);
    const weight = Math.log(1 + total / Math.max(holders, 1)) * (term.kind === 'pair' ? PAIR_WEIGHT : 1);
    const titled = new Set([...matcher(titles).keys()].map((at) => titles.lines[at]));
    return { term, bySource, holders, weight, titled };
  });
  const passages = sources.flatMap((source, index) => {
    const scores = new Map<number, number>();
    for (const { bySource } of matches) for (const at of bySource[index]?.keys() ?? []) scores.set(at, 0);
    for (const { bySource, weight, titled } of scores.size > 0 ? matches : []) {
      const credits = creditsOf(bySource[index] ?? new Map(), titled.has(index + 1), source.passages.starts.length);
      for (const [at, score] of scores) scores.set(at, score + weight * (credits[at] ?? 0));
    }
    return Array.from(scores, ([at, score]) => ({ source, at, score })).sort((a, b) => a.at - b.at);
  });
  return {
    passages: passages.sort((a, b) => b.score - a.score),
    missing: matches.filter(({ holders }) => holders === 0).map(({ term }) => term),
  };
}
