import { clipped } from '../core/lines.ts';

const MAX_SENTENCE_CHARS = 280;
const FENCE = /^\s*(?:```|~~~)/;
const HEADING = /^(?:#{1,6} +(.+)|\*\*([^*]+)\*\*:?)$/;
const LIST_MARK = /^(?:[-*•>]|\d{1,2}[.)]) +/;
const SENTENCE_END = /(?<=[^\s.]{2}[.!?])(?<!\b(?:vs|etc|cf)\.) +(?=[^\p{Ll} ])|(?<=[。！？])/u;

export interface Sentence {
  text: string;
  /** The heading or lead-in line above it. */
  under: string;
}

/** The sentences of a Markdown message, without its code blocks, tables, headings and emphasis. */
export function sentencesOf(message: string): Sentence[] {
  const sentences: Sentence[] = [];
  let inCode = false;
  let under = '';
  for (const line of message.split('\n').map((raw) => raw.trim())) {
    if (FENCE.test(line)) inCode = !inCode;
    if (inCode || FENCE.test(line) || line.startsWith('|') || !/[\p{L}\p{N}]/u.test(line)) continue;
    const heading = HEADING.exec(line);
    const isListed = LIST_MARK.test(line);
    if (heading) under = heading[1] ?? heading[2] ?? '';
    else {
      if (!isListed) under = '';
      const plain = line.replace(LIST_MARK, '').replace(/(?<![\w/*])\*\*([^*]{1,200})\*\*(?![/*])/g, '$1');
      for (const text of plain.split(SENTENCE_END)) sentences.push({ text: clipped(text, MAX_SENTENCE_CHARS), under });
      if (!isListed && plain.endsWith(':')) under = plain.slice(-MAX_SENTENCE_CHARS);
    }
  }
  return sentences;
}
