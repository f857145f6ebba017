import { STRENGTH } from './matcher.ts';
import type { Term } from './terms.ts';
import { forEachWord, isDigitAt, isUnspacedAt, stemOf } from './words.ts';

/** A Bloom filter of this shape claims a word that is not there about once in 1,700 times. */
const BITS_PER_KEY = 16;
const PROBE_SALTS = [0, 1, 2, 3, 4, 5, 6, 7].map((probe) => Math.imul(probe, 0x9e3779b9));
/** Starts of words are keys too, which finds other forms of a word and a shortened hash. */
const PREFIX_CHARS = [7, 4, 3] as const;
/** Keeps a filter within the size of a `Set`. Past it the filter claims every word, so the text is always read. */
const MAX_KEYS = 2_000_000;

const SEED = 0x811c9dc5;

function hashOf(text: string, start: number, end: number, seed: number = SEED): number {
  let hash = seed;
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at);
    hash = Math.imul(hash ^ (unit < 128 ? unit | 32 : text.charAt(at).toLowerCase().charCodeAt(0)), 0x01000193);
  }
  return hash;
}

function probesOf(key: number): number[] {
  return PROBE_SALTS.map((salt) => {
    const mixed = Math.imul(key + salt, 0x85ebca6b);
    return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 2;
  });
}

/** The starts of a word, and the number in a word such as `4821ms` or `TS2345`. */
function addParts(keys: Set<number>, text: string, start: number, end: number): void {
  let digitsEnd = start;
  while (digitsEnd < end && isDigitAt(text, digitsEnd)) digitsEnd++;
  if (digitsEnd === end) return;
  for (const chars of PREFIX_CHARS) if (end - start > chars) keys.add(hashOf(text, start, start + chars));
  let digitsStart = end;
  while (isDigitAt(text, digitsStart - 1)) digitsStart--;
  if (digitsEnd > start) keys.add(hashOf(text, start, digitsEnd));
  if (digitsStart < end) keys.add(hashOf(text, digitsStart, end));
}

function keysOf(text: string): Set<number> {
  const keys = new Set<number>();
  let identifier = SEED;
  forEachWord(text, (start, end, joined) => {
    if (keys.size >= MAX_KEYS) return;
    const word = hashOf(text, start, end);
    identifier = joined ? hashOf(text, start, end, identifier) : word;
    if (joined) keys.add(identifier);
    if (isUnspacedAt(text, start) && isUnspacedAt(text, end)) keys.add(hashOf(text, start, end + 1));
    if (!keys.has(word)) addParts(keys.add(word), text, start, end);
  });
  return keys;
}

/** A few bytes per distinct word that tell, without the text, which words it cannot hold. */
export function wordFilterOf(text: string): Uint8Array {
  const keys = keysOf(text);
  if (keys.size >= MAX_KEYS) return Uint8Array.of(0xff);
  const filter = new Uint8Array(((keys.size + 1) * BITS_PER_KEY) / 8);
  for (const key of keys) {
    for (const probe of probesOf(key)) {
      const bit = probe % (filter.length * 8);
      filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7));
    }
  }
  return filter;
}

function holds(filter: Uint8Array, probes: readonly number[]): boolean {
  return probes.every((probe) => {
    const bit = probe % (filter.length * 8);
    return (filter[bit >> 3] ?? 0) & (1 << (bit & 7));
  });
}

/** Gives, for a filter, how well its text may match the term. */
export function filterTestOf({ words }: Term): (filter: Uint8Array) => number {
  const whole = words.join('');
  const stem = stemOf(whole);
  const prefixChars = words.length === 1 && !/^\d+$/.test(whole) && PREFIX_CHARS.find((chars) => chars <= stem.length);
  const exactKey = probesOf(hashOf(whole, 0, whole.length));
  const prefixKey = prefixChars ? probesOf(hashOf(stem, 0, prefixChars)) : undefined;
  return (filter) => {
    if (holds(filter, exactKey)) return STRENGTH.exact;
    return prefixKey !== undefined && holds(filter, prefixKey) ? STRENGTH.start : 0;
  };
}
