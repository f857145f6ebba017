import { placeOf, type Quote, quoteAt } from './passages.ts';
import type { RankedPassage, Searchable } from './rank-passages.ts';

export interface Quotable extends Searchable {
  id: string;
  /** The line that introduces this source's hits. */
  heading: string;
}

export interface Hit<Source> {
  source: Source;
  score: number;
  quote: Quote;
  /** The passages around it, in order. */
  context: Quote[];
}

/** A passage that scores less than this share of the best one is more likely noise than an answer. */
const MIN_SHARE_OF_BEST = 0.6;
/** The passages shown on each side of the first hits. */
const CONTEXT_BY_RANK = [6, 3, 2];
/** The rest of the room is for context. */
const FIRST_ROUND_SHARE = 0.6;

const hitLine = (id: string, quote: Quote): string => `${id}:${placeOf(quote)}: ${quote.text}`;
const contextLine = (quote: Quote): string => `  ${placeOf(quote)}: ${quote.text}`;

/** The best passages that fit, with a repeated line given once, and the lines around the first few. */
export function pickHits<Source extends Quotable>(
  ranked: readonly RankedPassage<Source>[],
  limit: number,
  maxChars: number,
): Hit<Source>[] {
  const floor = (ranked[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  const hits: (Hit<Source> & { at: number })[] = [];
  const texts = new Set<string>();
  let room = maxChars;
  for (const { source, at, score } of ranked) {
    if (hits.length === limit || score < floor || room < maxChars * (1 - FIRST_ROUND_SHARE)) break;
    const quote = quoteAt(source.passages, at);
    if (texts.has(quote.text)) continue;
    const headingChars = hits.some((hit) => hit.source === source) ? 0 : source.heading.length + 1;
    const chars = headingChars + hitLine(source.id, quote).length + 1;
    if (chars > room) break;
    room -= chars;
    texts.add(quote.text);
    hits.push({ source, at, score, quote, context: [] });
  }
  const shown = new Set(hits.map(({ source, at }) => `${source.id}:${at}`));
  hits.forEach(({ source, at, quote, context }, rank) => {
    const reach = Math.min(CONTEXT_BY_RANK[rank] ?? 0, quote.column ? 1 : Number.POSITIVE_INFINITY);
    for (const near of outwardsFrom(at, reach, source.passages.starts.length)) {
      const neighbour = quoteAt(source.passages, near);
      const chars = contextLine(neighbour).length + 1;
      if (chars > room || shown.has(`${source.id}:${near}`) || neighbour.text.trim() === '') continue;
      room -= chars;
      shown.add(`${source.id}:${near}`);
      context.push(neighbour);
    }
    context.sort(byPlace);
  });
  return hits;
}

function outwardsFrom(at: number, reach: number, count: number): number[] {
  return Array.from({ length: reach }, (_, step) => [at + step + 1, at - step - 1])
    .flat()
    .filter((near) => near >= 0 && near < count);
}

function byPlace(a: Quote, b: Quote): number {
  return a.line - b.line || (a.column ?? 0) - (b.column ?? 0);
}

/** Hits under their source's heading, best first. Every quoted line starts with its number, so none can pose as a frame. */
export function printHits(hits: readonly Hit<Quotable>[]): string {
  return [...new Set(hits.map(({ source }) => source))]
    .flatMap((source) => [
      source.heading,
      ...hits
        .filter((hit) => hit.source === source)
        .flatMap(({ quote, context }) =>
          [quote, ...context]
            .sort(byPlace)
            .map((each) => (each === quote ? hitLine(source.id, each) : contextLine(each))),
        ),
    ])
    .join('\n')
    .replace(/[\r\v\f\u0085\u2028\u2029]/g, ' ');
}
