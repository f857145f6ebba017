import { PASSAGE_CHARS, type Passages } from '../search/passages.ts';
import type { Item } from './items.ts';

/** All the items as one text, so that a term costs one scan. `lines` gives each passage's item. */
export interface ItemPassages extends Passages {
  /** For each item, the number of its first passage, which is its labels; then the number of passages. */
  firsts: number[];
  /** For a quick look at whether a term is worth a scan. */
  lowerCase: string;
}

export function itemPassages(items: readonly Item[]): ItemPassages {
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
