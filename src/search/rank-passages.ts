import { total } from '../core/lists.ts';
import { matcherOf, STRENGTH } from './matcher.ts';
import { type Passages, passagesOf, quoteAt } from './passages.ts';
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
  /** What a passage with every word would score. */
  fullScore: number;
}

/** A record's fields, or a failure's name and message, are often on neighbouring lines. */
const NEARBY_PASSAGES = 8;
/** The share of a term's weight that a passage gets when the term is elsewhere. */
const CREDIT = { adjacent: 0.55, lostPerPassage: 0.03, title: 0.35, sameText: 0.15 };
const PAIR_WEIGHT = 0.5;

/** A passage that scores less than this share of the best one is more likely noise than an answer. */
const MIN_SHARE_OF_BEST = 0.6;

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

interface TermMatches {
  term: Term;
  weight: number;
  /** For each source: the passages that hold the term, and whether the title does. */
  bySource: { strengths: Map<number, number>; inTitle: boolean }[];
}

function matchesOf(term: Term, sources: readonly Searchable[], titles: Passages): TermMatches {
  const matcher = matcherOf(term);
  const titled = new Set([...matcher(titles).keys()].map((at) => titles.lines[at]));
  const bySource = sources.map(({ passages }, at) => ({ strengths: matcher(passages), inTitle: titled.has(at + 1) }));
  const count = total(sources, ({ passages }) => passages.starts.length);
  const holders = total(bySource, ({ strengths }) => strengths.size);
  const weight = Math.log(1 + count / Math.max(holders, 1)) * (term.kind === 'pair' ? PAIR_WEIGHT : 1);
  return { term, weight, bySource };
}

/** A passage that holds no term itself scores 0. */
function scoresOf(matches: readonly TermMatches[], source: number, count: number): Float32Array {
  const scores = new Float32Array(count);
  const holds = new Uint8Array(count);
  for (const { bySource, weight } of matches) {
    const { strengths, inTitle = false } = bySource[source] ?? {};
    if (!strengths || (strengths.size === 0 && !inTitle)) continue;
    for (const at of strengths.keys()) holds[at] = 1;
    const credits = creditsOf(strengths, inTitle, count);
    for (let at = 0; at < count; at++) scores[at] = (scores[at] ?? 0) + weight * (credits[at] ?? 0);
  }
  for (let at = 0; at < count; at++) if (holds[at] === 0) scores[at] = 0;
  return scores;
}

/** Scores a passage by the rarity of the terms in and around it. A term in one line of a thousand is worth about 7. */
export function rankPassages<Source extends Searchable>(
  sources: readonly Source[],
  terms: readonly Term[],
): Ranking<Source> {
  const titles = passagesOf(sources.map(({ title }) => title));
  const matches = terms.map((term) => matchesOf(term, sources, titles));
  const scores = sources.map(({ passages }, at) => scoresOf(matches, at, passages.starts.length));
  const best = scores.reduce((most, each) => each.reduce((a, b) => Math.max(a, b), most), 0);
  const passages: RankedPassage<Source>[] = [];
  sources.forEach((source, index) => {
    scores[index]?.forEach((score, at) => {
      if (score > best * MIN_SHARE_OF_BEST) passages.push({ source, at, score });
    });
  });
  const missing = matches.filter(({ bySource }) => bySource.every(({ strengths }) => strengths.size === 0));
  const fullScore = total(matches, ({ term, weight }) => (term.kind === 'pair' ? 0 : weight));
  return { passages: passages.sort((a, b) => b.score - a.score), missing: missing.map(({ term }) => term), fullScore };
}

/** The terms that one passage holds itself, as whole words. */
export function termsIn({ source, at }: RankedPassage<Searchable>, terms: readonly Term[]): Term[] {
  const passage = passagesOf([quoteAt(source.passages, at).text]);
  return terms.filter((term) => (matcherOf(term)(passage).get(0) ?? 0) >= STRENGTH.otherForm);
}
