import { estimateTokens } from '../core/token-estimate.ts';
import type { Note } from './note.ts';

/** Each pass takes the notes that are still worth this much, given what is already taken. */
const PASSES = [9, 8, 7, 6, 5, 4.5, 4, 3.5, 3, 2.5, 2, 1.5];
const MAX_CANDIDATES = 3000;
/** The bullet, the speaker and a share of the heading. */
const FRAME_TOKENS = 3;
/** The note at the start of a session is worth this much less than the same note at its end. */
const AGE_DISCOUNT = 0.15;
/** A note with at least this share of new words loses nothing for the words it repeats. */
const FRESH_SHARE = 0.5;

function wordsOf(text: string): string[] {
  return [...new Set(text.toLowerCase().match(/\p{L}{4,}|\p{N}+/gu) ?? [text])];
}

/** The notes most worth their room, in their given order. What only repeats a chosen note is left out. */
export function chooseNotes(notes: readonly Note[], maxTokens: number): Note[] {
  const last = notes.reduce((latest, note) => Math.max(latest, note.position), 1);
  const candidates = notes
    .map((note) => ({ note, worth: note.weight * (1 - AGE_DISCOUNT * (1 - note.position / last)) }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MAX_CANDIDATES)
    .map(({ note, worth }) => ({
      note,
      worth,
      words: wordsOf(note.text),
      cost: estimateTokens(note.text) + FRAME_TOKENS,
    }));
  const chosen = new Set<Note>();
  const holders = new Map<string, Note[]>();
  let room = maxTokens;

  const freshness = (words: readonly string[]): number => {
    const shared = new Map<Note, number>();
    for (const note of words.flatMap((word) => holders.get(word) ?? [])) shared.set(note, (shared.get(note) ?? 0) + 1);
    return Math.min(1, (1 - Math.max(0, ...shared.values()) / words.length) / FRESH_SHARE);
  };

  for (const pass of PASSES) {
    for (const { note, worth, words, cost } of candidates) {
      if (worth < pass) break;
      if (cost > room || chosen.has(note) || worth * freshness(words) < pass) continue;
      chosen.add(note);
      room -= cost;
      for (const word of words) holders.set(word, [...(holders.get(word) ?? []), note]);
    }
  }
  return notes.filter((note) => chosen.has(note));
}
