import { groupedBy } from '../core/lists.ts';
import { placeOf, type Quote, quoteAt } from './passages.ts';
import type { RankedPassage, Searchable } from './rank-passages.ts';

export interface Quotable extends Searchable {
  id: string;
  /** The line that introduces this source's hits. */
  heading: string;
}

export interface Hit<Source> extends RankedPassage<Source> {
  quote: Quote;
  /** The passages around it that no better hit has, in order. */
  context: Quote[];
}

/** The passages shown on each side of the first hits. */
const CONTEXT_BY_RANK = [6, 3, 2];
/** No further hit is taken once only this share of the room is left, which goes to context. */
const CONTEXT_SHARE = 0.4;
/** Each further hit from one source counts this much less, so that one long log cannot crowd out the others. */
const REPEAT_DISCOUNT = 0.95;

const hitLine = (id: string, quote: Quote): string => `${id}:${placeOf(quote)}: ${quote.text}`;
const contextLine = (quote: Quote): string => `  ${placeOf(quote)}: ${quote.text}`;
const byPlace = (a: Quote, b: Quote): number => a.line - b.line || (a.column ?? 0) - (b.column ?? 0);

/** The ranked passages as hits, with a repeated line given once. */
function candidatesOf<Source extends Quotable>(ranked: readonly RankedPassage<Source>[], limit: number): Hit<Source>[] {
  const texts = new Set<string>();
  const taken = new Map<Source, number>();
  const candidates: (Hit<Source> & { worth: number })[] = [];
  for (const { source, at, score } of ranked) {
    const before = taken.get(source) ?? 0;
    const quote = before < limit ? quoteAt(source.passages, at) : undefined;
    if (!quote || texts.has(quote.text)) continue;
    texts.add(quote.text);
    taken.set(source, before + 1);
    candidates.push({ source, at, score, quote, context: [], worth: score * REPEAT_DISCOUNT ** before });
  }
  return candidates.sort((a, b) => b.worth - a.worth).slice(0, limit);
}

function addContext(hits: readonly Hit<Quotable>[], maxChars: number): void {
  const shown = new Set(hits.map(({ source, at }) => `${source.id}:${at}`));
  let room = maxChars;
  for (const [rank, { source, at, quote, context }] of hits.slice(0, CONTEXT_BY_RANK.length).entries()) {
    const reach = quote.column ? 1 : (CONTEXT_BY_RANK[rank] ?? 0);
    const outwards = Array.from({ length: reach }, (_, step) => [at + step + 1, at - step - 1]).flat();
    for (const near of outwards.filter((each) => each >= 0 && each < source.passages.starts.length)) {
      const neighbour = quoteAt(source.passages, near);
      const chars = contextLine(neighbour).length + 1;
      if (chars > room || shown.has(`${source.id}:${near}`) || neighbour.text.trim() === '') continue;
      room -= chars;
      shown.add(`${source.id}:${near}`);
      context.push(neighbour);
    }
    context.sort(byPlace);
  }
}

/** The best passages, and the lines around the first few, that `printHits` can print in `maxChars`. */
export function pickHits<Source extends Quotable>(
  ranked: readonly RankedPassage<Source>[],
  limit: number,
  maxChars: number,
): Hit<Source>[] {
  const hits: Hit<Source>[] = [];
  let room = maxChars;
  for (const hit of candidatesOf(ranked, limit)) {
    const { source, quote } = hit;
    const headingChars = hits.some((earlier) => earlier.source === source) ? 0 : source.heading.length + 1;
    const chars = headingChars + hitLine(source.id, quote).length + 1;
    if (chars > room || (hits.length >= CONTEXT_BY_RANK.length && room < maxChars * CONTEXT_SHARE)) break;
    room -= chars;
    hits.push(hit);
  }
  addContext(hits, room);
  return hits;
}

/** One source's lines. Those that stand close together stay in their order, and the best such block comes first. */
function linesFrom(id: string, hits: readonly Hit<Quotable>[]): string[] {
  const rows = hits.flatMap(({ quote, context }, rank) => [
    { quote, rank, text: hitLine(id, quote) },
    ...context.map((near) => ({ quote: near, rank, text: contextLine(near) })),
  ]);
  const blocks: (typeof rows)[] = [];
  for (const row of rows.sort((a, b) => byPlace(a.quote, b.quote))) {
    const open = blocks.at(-1);
    if (open && row.quote.line - (open.at(-1)?.quote.line ?? 0) <= 2) open.push(row);
    else blocks.push([row]);
  }
  const bestRank = (block: typeof rows): number => Math.min(...block.map(({ rank }) => rank));
  return blocks.sort((a, b) => bestRank(a) - bestRank(b)).flatMap((block) => block.map(({ text }) => text));
}

/** Hits under their source's heading. Every quoted line starts with its number, so none can pose as part of a frame. */
export function printHits(hits: readonly Hit<Quotable>[]): string {
  return [...groupedBy(hits, ({ source }) => source)]
    .flatMap(([source, own]) => [source.heading, ...linesFrom(source.id, own)])
    .join('\n')
    .replace(/[\r\v\f\u0085\u2028\u2029]/g, ' ');
}
