import { matcherOf, STRENGTH } from '../search/matcher.ts';
import { PASSAGE_CHARS, type Passages } from '../search/passages.ts';
import type { Term } from '../search/terms.ts';
import { stemOf } from '../search/words.ts';
import type { Item } from './items.ts';
import { isSpecific, termWeight, wordsAlike } from './vocabulary.ts';

/** All the items as one text, so that a term costs one scan. `lines` gives each passage's item. */
interface ItemPassages extends Passages {
  /** For each item, the number of its first passage, which is its labels; then the number of passages. */
  firsts: number[];
  /** For a quick look at whether a term is worth a scan. */
  lowerCase: string;
}

function itemPassages(items: readonly Item[]): ItemPassages {
  const all: ItemPassages = { text: '', starts: [], lines: [], firsts: [], lowerCase: '' };
  const parts: string[] = [];
  let offset = 0;
  items.forEach(({ labels, matched }, index) => {
    const topic = labels.join('; ');
    all.firsts.push(all.starts.length);
    all.starts.push(offset);
    all.lines.push(index);
    offset += topic.length + 1;
    for (let column = 0; column < matched.length; column += PASSAGE_CHARS) {
      all.starts.push(offset + column);
      all.lines.push(index);
    }
    offset += matched.length + 1;
    parts.push(topic, matched);
  });
  all.firsts.push(all.starts.length);
  all.text = parts.join('\n');
  all.lowerCase = all.text.toLowerCase();
  return all;
}

export interface Evidence {
  item: Item;
  /** About 1 for one distinctive word that is all the prompt is about. */
  confidence: number;
  /** Where in the matched text the prompt's words gather. */
  offset: number;
}

/** What a word's own weight is multiplied by, for where and how an item holds it. */
const BOOST = { inLabel: 1.5, wholeLabel: 1.7, properName: 1.7, otherWord: 0.85 };
/** Below this weight a shared word says nothing about the subject. */
const MIN_COUNTED_WEIGHT = 0.2;
/** One shared word is often chance, so it counts for less, and the rest of the prompt counts more against it. */
const LONE_WORD = { share: 0.65, coveragePower: 0.9 };
const SEVERAL_WORDS = { share: 1, coveragePower: 0.25 };
/** A word that another item holds is at least of this project, so its absence from this one says less. */
const KNOWN_ELSEWHERE_SHARE = 0.2;
/** A long text holds some of any prompt's words by chance. Each doubling of its passages costs this share. */
const LENGTH_DISCOUNT = 0.08;

/** One term of the prompt, and the passages that hold it. */
interface Clue {
  isWord: boolean;
  /** How much it says by itself. */
  ownWeight: number;
  /** For each passage, how much it says there. */
  weights: Map<number, number>;
}

/** A key or tag that is just this word names the item's subject, however common the word. */
function isLabel({ labels }: Item, { words }: Term): boolean {
  const stem = stemOf(words.join(''));
  return labels.some((label) => stemOf(label.toLowerCase()) === stem);
}

/** Redux and CORS, unlike most rare words, have one meaning. A capital that opens a sentence shows nothing. */
function isProperName(text: string, word: string): boolean {
  const capitalised = word.charAt(0).toUpperCase() + word.slice(1);
  const at = text.indexOf(capitalised);
  return (
    capitalised !== word && (text.includes(word.toUpperCase()) || (at > 1 && /[\w,] /.test(text.slice(at - 2, at))))
  );
}

function weightAt(at: number, form: Term, ownWeight: number, all: ItemPassages, item: Item): number {
  if (at === all.firsts[all.lines[at] ?? 0]) {
    return isLabel(item, form) ? Math.sqrt(ownWeight) * BOOST.wholeLabel : ownWeight * BOOST.inLabel;
  }
  const passage = all.text.slice(all.starts[at], all.starts[at + 1]);
  return isSpecific(ownWeight) && isProperName(passage, form.words.join(' '))
    ? ownWeight * BOOST.properName
    : ownWeight;
}

function clueOf(term: Term, all: ItemPassages, items: readonly Item[]): Clue {
  const ownWeight = termWeight(term);
  const weights = new Map<number, number>();
  for (const form of [term, ...wordsAlike(term)]) {
    if (!form.words.every((word) => all.lowerCase.includes(stemOf(word)))) continue;
    for (const [at, strength] of matcherOf(form)(all)) {
      const item = items[all.lines[at] ?? 0];
      if (!item || strength < STRENGTH.otherForm || weights.has(at)) continue;
      weights.set(at, weightAt(at, form, ownWeight, all, item) * (form === term ? 1 : BOOST.otherWord));
    }
  }
  return { isWord: term.words.length === 1, ownWeight, weights };
}

/** How sure the clues in some passages of one item make us. */
function confidenceIn(passages: readonly number[], clues: readonly Clue[]): number {
  let [shared, unshared, sharedWords] = [0, 0, 0];
  for (const { isWord, ownWeight, weights } of clues) {
    const weight = Math.max(...passages.map((at) => weights.get(at) ?? 0));
    shared += weight;
    if (isWord && weight === 0) unshared += Math.min(ownWeight, 1) * (weights.size > 0 ? KNOWN_ELSEWHERE_SHARE : 1);
    if (isWord && weight >= MIN_COUNTED_WEIGHT) sharedWords++;
  }
  const { share, coveragePower } = sharedWords > 1 ? SEVERAL_WORDS : LONE_WORD;
  return shared * share * (shared / (shared + unshared)) ** coveragePower;
}

/** For each item that shares a word with the prompt: how distinctive those words are, and how much of the prompt they are. */
export function evidenceFor(terms: readonly Term[], items: readonly Item[]): Evidence[] {
  const all = itemPassages(items);
  const clues = terms.map((term) => clueOf(term, all, items));
  const best = new Map<Item, Evidence>();
  for (const at of new Set(clues.flatMap(({ weights }) => [...weights.keys()]))) {
    const index = all.lines[at] ?? 0;
    const [item, labels = 0, end = 0] = [items[index], all.firsts[index], all.firsts[index + 1]];
    const forLength = 1 + LENGTH_DISCOUNT * Math.log2(Math.max(end - labels - 1, 1));
    const confidence = confidenceIn([labels, at, Math.min(at + 1, end - 1)], clues) / forLength;
    if (!item || confidence <= (best.get(item)?.confidence ?? 0)) continue;
    best.set(item, { item, confidence, offset: Math.max(at - labels - 1, 0) * PASSAGE_CHARS });
  }
  return [...best.values()];
}
