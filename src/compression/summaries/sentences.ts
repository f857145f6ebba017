import { clipped } from '../../core/lines.ts';

const MAX_SENTENCE_CHARS = 280;
const ENDING_CHARS = 100;
const FENCE = /^\s*(?:```|~~~)/;
const HEADING = /^(?:#{1,6} +(.+)|\*\*([^*]+)\*\*:?)$/;
const LIST_MARK = /^(?:[-*•>]|\d{1,2}[.)]) +/;
const EMPHASIS = /(?<![\w/*])\*\*([^*]{1,200})\*\*(?![/*])/g;
const FILE_LINK = /\[([^[\]]{1,100})\]\(\/[^()]{1,300}\)/g;
const SENTENCE_END = /(?<=[^\s.]{2}[.!?])(?<!\b(?:vs|etc|cf)\.) +(?=[^\p{Ll} ])|(?<=[。！？])/u;

export interface Sentence {
  text: string;
  /** The heading or lead-in line above it. */
  under: string;
  /** Whether it is the first one under a heading. */
  opensHeading: boolean;
}

/** Cuts the middle, between words: a wrapped error names its cause last. */
function shortened(sentence: string): string {
  if (sentence.length <= MAX_SENTENCE_CHARS) return sentence;
  const start = clipped(sentence, MAX_SENTENCE_CHARS - ENDING_CHARS).replace(/ \S*…$/, ' …');
  return `${start} ${sentence.slice(-ENDING_CHARS).replace(/^\S* |^[\udc00-\udfff]/, '')}`;
}

/** The sentences of a Markdown message, without its code blocks, tables, headings and emphasis. */
export function sentencesOf(message: string): Sentence[] {
  const sentences: Sentence[] = [];
  let inCode = false;
  let under = '';
  let headingStart = -1;
  for (const line of message.split('\n').map((raw) => raw.trim())) {
    if (FENCE.test(line)) inCode = !inCode;
    if (inCode || FENCE.test(line) || line.startsWith('|') || !/[\p{L}\p{N}]/u.test(line)) continue;
    const heading = HEADING.exec(line);
    const isListed = LIST_MARK.test(line);
    if (heading) headingStart = sentences.length;
    if (heading) under = (heading[1] ?? heading[2] ?? '').slice(0, MAX_SENTENCE_CHARS).replace(/:$/, '');
    else {
      if (!isListed && under.endsWith(':')) under = '';
      const plain = line.replace(EMPHASIS, '$1').replace(FILE_LINK, '$1').replace(LIST_MARK, '');
      for (const text of plain.split(SENTENCE_END))
        sentences.push({ text: shortened(text), under, opensHeading: sentences.length === headingStart });
      if (!isListed && plain.endsWith(':')) under = plain.slice(-MAX_SENTENCE_CHARS);
    }
  }
  return sentences;
}
