import type { Message } from '../../sessions/message.ts';

const WORD = /[\w-]{5,200}(?:\.[a-z]{1,5}\b)?|\b\w{1,4}\.[a-z]{2,5}\b/g;
/** Plain words are left out: a model uses them without having read them anywhere. */
const NAME = /[a-z][A-Z]|[^\W_][_.-]+[^\W_]|\d\w{4}|\w{4}\d/;
/** What a read, a search or a diff sets before a line of a file. */
const LINE_PREFIX = /^(?: *\d+[→\t:-]|[^\s:]{1,300}:\d+:|[+-])/;
const MIN_LINE_CHARS = 30;

/** The file names, identifiers and whole lines in a text: what an agent can only use if it has seen them. */
function cluesIn(text: string): Set<string> {
  const clues = new Set<string>();
  for (const word of text.match(WORD) ?? []) {
    if (!NAME.test(word)) continue;
    clues.add(word);
    const [stem = word] = word.split('.');
    if (stem !== word && NAME.test(stem)) clues.add(stem);
  }
  for (const line of text.split('\n')) {
    const content = line.length < MIN_LINE_CHARS ? '' : line.replace(LINE_PREFIX, '').trim();
    if (content.length >= MIN_LINE_CHARS) clues.add(content);
  }
  return clues;
}

/** Every string in a tool's input, one to a line. */
function textOfInput(input: unknown): string {
  const texts: string[] = [];
  const queue = [input];
  for (const value of queue) {
    if (typeof value === 'string') texts.push(value);
    else if (typeof value === 'object' && value !== null) for (const part of Object.values(value)) queue.push(part);
  }
  return texts.join('\n');
}

/** Follows one context, to tell when the agent would have had to fetch back what a preview hid. */
export interface Sight<Hidden> {
  show(text: string): void;
  hide(whole: string, what: Hidden): void;
  /** Adds a reply, and gives what its calls could not have been written without. Each is fetched once. */
  fetchFor(reply: Message): Hidden[];
}

export function newSight<Hidden>(): Sight<Hidden> {
  const shown: string[] = [];
  let hidden: { whole: string; clues: Set<string>; what: Hidden }[] = [];
  // Few clues are ever hidden and then used, so the texts in sight are searched only for those.
  const isShown = (clue: string): boolean => shown.some((text) => text.includes(clue) && cluesIn(text).has(clue));
  return {
    show: (text) => void shown.push(text),
    hide: (whole, what) => void hidden.push({ whole, clues: cluesIn(whole), what }),
    fetchFor({ text, calls }) {
      const input = textOfInput(calls.map((call) => call.input));
      const fetched: Hidden[] = [];
      for (const clue of hidden.length > 0 ? cluesIn(input) : []) {
        const newest = hidden.findLast(({ clues }) => clues.has(clue));
        if (!newest) continue;
        if (isShown(clue)) {
          for (const { clues } of hidden) clues.delete(clue);
          continue;
        }
        hidden = hidden.filter((other) => other !== newest);
        shown.push(newest.whole);
        fetched.push(newest.what);
      }
      shown.push(text, input);
      return fetched;
    },
  };
}
