const WORD = /[\w-]{5,200}(?:\.[a-z]{1,5}\b)?|\b\w{1,4}\.[a-z]{2,5}\b/g;
/** Plain words are left out: a model uses them without having read them anywhere. */
const NAME = /[a-z][A-Z]|[^\W_][_.-]+[^\W_]|\d\w{4}|\w{4}\d/;
/** What a read, a search or a diff sets before a line of a file. */
const LINE_PREFIX = /^(?: *\d+[→\t:-]|[^\s:]{1,300}:\d+:|[+-])/;
const MIN_LINE_CHARS = 30;

/** The file names, identifiers and whole lines in a text: what an agent can only use if it has seen them. */
export function cluesIn(text: string): Set<string> {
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
export function textOfInput(input: unknown): string {
  const texts: string[] = [];
  const queue = [input];
  for (const value of queue) {
    if (typeof value === 'string') texts.push(value);
    else if (typeof value === 'object' && value !== null) for (const part of Object.values(value)) queue.push(part);
  }
  return texts.join('\n');
}
