import { PASSAGE_CHARS, type Passages } from '../search/passages.ts';
import type { Item } from './items.ts';

/** All the items as one text, so that a term costs one scan. `lines` gives each passage's item. */
export interface Shelf extends Passages {
  /** For each item, the number of its first passage, which is its labels; then the number of passages. */
  firsts: number[];
  /** For a quick look at whether a term is worth a scan. */
  lowerCase: string;
}

export function shelfOf(items: readonly Item[]): Shelf {
  const shelf: Shelf = { text: '', starts: [], lines: [], firsts: [], lowerCase: '' };
  const parts: string[] = [];
  let offset = 0;
  items.forEach(({ labels, matched }, index) => {
    const topic = labels.join('; ');
    shelf.firsts.push(shelf.starts.length);
    shelf.starts.push(offset);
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
  shelf.lowerCase = shelf.text.toLowerCase();
  return shelf;
}
