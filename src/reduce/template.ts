import { windowOf } from './line.ts';

const MARK = 0;
const BLANK = 1;
const LOWER = 2;
const UPPER = 3;
const DIGIT = 4;
const JOINER = 5;

const ASCII_KINDS = new Uint8Array(128).fill(LOWER, 97, 123).fill(UPPER, 65, 91).fill(DIGIT, 48, 58).fill(BLANK, 0, 33);
for (const joiner of '_./-\\@') ASCII_KINDS[joiner.charCodeAt(0)] = JOINER;

const HASH_PRIME = 0x01000193;
const VARIABLE = 1;

/**
 * A number shared by lines that differ only in figures, paths, identifiers and spacing.
 * It is a loop over characters because it runs on every line of outputs of many megabytes.
 */
export function templateOf(line: string): number {
  const text = windowOf(line);
  let hash = 0;
  let word = 0;
  let previous = BLANK;
  let lastMark = 0;
  for (let at = 0; at <= text.length; at++) {
    const unit = at < text.length ? text.charCodeAt(at) : 32;
    const kind = unit < 128 ? (ASCII_KINDS[unit] as number) : unit >= 0x2000 && unit < 0x2e80 ? MARK : LOWER;
    if (kind === JOINER) {
      previous = JOINER;
      continue;
    }
    if (kind >= LOWER) {
      const varies =
        word === VARIABLE || kind === DIGIT || previous === JOINER || (kind === UPPER && previous === LOWER);
      word = varies ? VARIABLE : Math.imul(word ^ unit, HASH_PRIME) | 2;
    } else {
      if (word !== 0) hash = Math.imul(hash ^ word, HASH_PRIME) ^ (hash >>> 15);
      if (kind === MARK && (unit !== lastMark || word !== 0)) hash = Math.imul(hash ^ unit, HASH_PRIME);
      if (kind === MARK) lastMark = unit;
      word = 0;
    }
    previous = kind;
  }
  // Halved, so that it stays a small integer, which a Map looks up without allocating.
  return hash >> 1;
}

/** Times, durations, addresses, process ids and counters: what differs between two reports of the same thing. */
const INCIDENTAL =
  /\d{4}[-/]\d\d[-/]\d\dT?|\d\d:\d\d:\d\d[.,]?\d*Z?|\b0x[\da-fA-F]{6,}|==\d+==|\w\[\d+\]:|\[ *\d+(?:\/\d+|%)\]|\(\d+(?:\.\d+)? ?m?s\)|^\s*\d+\) /g;

/** Equal for lines that say the same thing. Unlike a template, it keeps names and values. */
export function gistOf(text: string): string {
  return text.replace(INCIDENTAL, '').trim();
}
