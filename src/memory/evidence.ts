import { matcherOf, STRENGTH } from '../search/matcher.ts';
import { PASSAGE_CHARS, type Passages } from '../search/passages.ts';
import type { Term } from '../search/terms.ts';
import type { Item } from './items.ts';
import { tellingOf, wordsAlike } from './vocabulary.ts';

export interface Evidence {
  item: Item;
  /** About 1 for a telling word that is the item's topic and the whole of the prompt's. */
  confidence: number;
  /** Where in the matched text the prompt's words gather. */
  offset: number;
}

const TOPIC_WEIGHT = 1.5;
const ALIKE_WEIGHT = 0.7;
/** A word that many items hold tells them apart less. */
const CROWDING = 0.12;
/** Below this a shared word is no second witness to the subject. */
const MIN_WITNESS_WEIGHT = 0.3;
/** One shared word is so often chance that it counts for less than half of two. */
const LONE_WORD_SHARE = 0.75;
/** A long text holds some of any prompt's words by chance. Each doubling of its passages costs this share. */
const LENGTH_DISCOUNT = 0.08;

/** All the items as one text, so that a term costs one scan. An item's topic is its first passage. */
interface Shelf extends Passages {
  /** For each item, the number of its topic's passage; then the number of passages. */
  firsts: number[];
}

function shelfOf(items: readonly Item[]): Shelf {
  const shelf: Shelf = { text: '', starts: [], lines: [], firsts: [] };
  const parts: string[] = [];
  let offset = 0;
  items.forEach(({ topic, matched }, index) => {
    shelf.firsts.push(shelf.starts.push(offset) - 1);
    shelf.lines.push(index);
    offset += topic.length + 1;
    for (let column = 0; column < matched.length; column += PASSAGE_CHARS) {
      shelf.starts.push(offset + column);
      shelf.lines.push(index);
    }
    offset += matched.length + 1;
    parts.push(topic, matched);
  });
  shelf.firsts.push(shelf.starts.length);
  shelf.text = parts.join('\n');
  return shelf;
}

function strengthsOf(term: Term, shelf: Shelf): Map<number, number> {
  const strengths = matcherOf(term)(shelf);
  for (const [at, strength] of strengths) if (strength < STRENGTH.otherForm) strengths.delete(at);
  for (const alike of wordsAlike(term)) {
    for (const [at, strength] of matcherOf(alike)(shelf)) {
      if (strength >= STRENGTH.otherForm && !strengths.has(at)) strengths.set(at, ALIKE_WEIGHT);
    }
  }
  return strengths;
}

interface Clue {
  isWord: boolean;
  weight: number;
  strengths: Map<number, number>;
}

/** How sure the clues in one passage, its neighbour and the item's topic make us. */
function confidenceAt(clues: readonly Clue[], promptWeight: number, topic: number, at: number, next: number): number {
  let [sum, covered, witnesses] = [0, 0, 0];
  for (const { isWord, weight, strengths } of clues) {
    const inText = Math.max(strengths.get(at) ?? 0, strengths.get(next) ?? 0);
    const strength = Math.max(inText, (strengths.get(topic) ?? 0) * TOPIC_WEIGHT);
    sum += weight * strength;
    if (isWord && strength > 0) covered += weight;
    if (isWord && weight * strength >= MIN_WITNESS_WEIGHT) witnesses++;
  }
  return sum * Math.sqrt(covered / promptWeight) * (witnesses > 1 ? 1 : LONE_WORD_SHARE);
}

/** For each item that shares a word with the prompt: how telling those words are, and how much of the prompt they are. */
export function evidenceFor(terms: readonly Term[], items: readonly Item[]): Evidence[] {
  const shelf = shelfOf(items);
  const clues = terms.map((term): Clue => {
    const strengths = strengthsOf(term, shelf);
    const holders = new Set(Array.from(strengths.keys(), (at) => shelf.lines[at])).size;
    const weight = tellingOf(term) / (1 + CROWDING * Math.log(Math.max(holders, 1)));
    return { isWord: term.words.length === 1, weight, strengths };
  });
  const promptWeight = clues.reduce((sum, { isWord, weight }) => sum + (isWord ? weight : 0), 0) || 1;
  const best = new Map<Item, Evidence>();
  for (const at of new Set(clues.flatMap(({ strengths }) => [...strengths.keys()]))) {
    const index = shelf.lines[at] ?? 0;
    const [item, topic = 0, end = 0] = [items[index], shelf.firsts[index], shelf.firsts[index + 1]];
    const forLength = 1 + LENGTH_DISCOUNT * Math.log2(Math.max(end - topic - 1, 1));
    const confidence = confidenceAt(clues, promptWeight, topic, at, Math.min(at + 1, end - 1)) / forLength;
    if (!item || confidence <= (best.get(item)?.confidence ?? 0)) continue;
    best.set(item, { item, confidence, offset: Math.max(at - topic - 1, 0) * PASSAGE_CHARS });
  }
  return [...best.values()];
}
