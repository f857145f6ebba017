import { estimateTokens } from '../../core/token-estimate.ts';
import { type Note, RULE_WEIGHT } from './note.ts';

/** Each pass takes the notes that are still worth this much, given what is already taken. */
const PASSES = [9, 8, 7, 6, 5.5, 5, 4.5, 4, 3.5, 3, 2.5, 2, 1.5];
const MAX_CANDIDATES = 3000;
/** The bullet, the speaker and a share of the heading. */
const FRAME_TOKENS = 3;
/** A note at the start of a session is worth this much less than the same note at its end. */
const AGE_DISCOUNT = 0.15;
/** A note with at least this share of new words loses nothing for the words it repeats. */
const FRESH_SHARE = 0.5;
/** Each sentence taken from a message lowers the worth of its others, so that no one message fills the summary. */
const CROWDING = 0.15;
/** Once requests take this share of the room, more of them count half, so that what came of them is told too. */
const REQUESTS_SHARE = 0.35;

interface Candidate {
  note: Note;
  worth: number;
  words: string[];
  cost: number;
}

interface Taken {
  /** The chosen notes that hold each word. */
  holders: Map<string, Note[]>;
  sentencesAt: Map<number, number>;
  requestRoom: number;
}

function candidatesOf(notes: readonly Note[]): Candidate[] {
  const last = notes.reduce((latest, note) => Math.max(latest, note.position), 1);
  return notes
    .map((note) => ({ note, worth: note.weight * (1 - AGE_DISCOUNT * (1 - note.position / last)) }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MAX_CANDIDATES)
    .map(({ note, worth }) => {
      const words = [...new Set(note.text.toLowerCase().match(/\p{L}{4,}|\p{N}+/gu) ?? [note.text])];
      return { note, worth, words, cost: estimateTokens(note.text) + FRAME_TOKENS };
    });
}

/** From 0, for words that one chosen note already holds, to 1. */
function freshness(words: readonly string[], { holders }: Taken): number {
  const shared = new Map<Note, number>();
  for (const note of words.flatMap((word) => holders.get(word) ?? [])) shared.set(note, (shared.get(note) ?? 0) + 1);
  return Math.min(1, (1 - Math.max(0, ...shared.values()) / words.length) / FRESH_SHARE);
}

function worthNow({ note, worth, words }: Candidate, taken: Taken): number {
  const siblings = note.speaker ? (taken.sentencesAt.get(note.position) ?? 0) : 0;
  const isSurplus = note.speaker === 'User' && note.weight < RULE_WEIGHT && taken.requestRoom <= 0;
  return (worth * freshness(words, taken) * (isSurplus ? 0.5 : 1)) / (1 + CROWDING * siblings);
}

function take({ note, words, cost }: Candidate, taken: Taken): void {
  for (const word of words) taken.holders.set(word, [...(taken.holders.get(word) ?? []), note]);
  if (note.speaker) taken.sentencesAt.set(note.position, (taken.sentencesAt.get(note.position) ?? 0) + 1);
  if (note.speaker === 'User') taken.requestRoom -= cost;
}

/** The notes most worth their room, in their given order. What only repeats a chosen note is left out. */
export function chooseNotes(notes: readonly Note[], maxTokens: number): Note[] {
  const candidates = candidatesOf(notes);
  const taken: Taken = { holders: new Map(), sentencesAt: new Map(), requestRoom: maxTokens * REQUESTS_SHARE };
  const chosen = new Set<Note>();
  let room = maxTokens;
  for (const pass of PASSES) {
    for (const candidate of candidates) {
      if (candidate.worth < pass) break;
      if (candidate.cost > room || chosen.has(candidate.note) || worthNow(candidate, taken) < pass) continue;
      take(candidate, taken);
      chosen.add(candidate.note);
      room -= candidate.cost;
    }
  }
  return notes.filter((note) => chosen.has(note));
}
