// What follows a slash command, as a program's arguments. No shell reads it, so nothing in it is expanded.

/** A quote counts only where it ends its word, so that "it's" and "5" screens" stay as they are. */
const WORD = /([^\s'"]+=)?(?:"(.*?)"|'(.*?)')(?=\s|$)|\S+/gs;
const SAVE_OPTION = /^(?:-t|--tag|-p|--priority|--namespace)$/;
const SAVE_SWITCH = /^(?:--user|--json|--(?:tag|priority|namespace)=.+)$/;

interface Word {
  value: string;
  start: number;
  end: number;
}

function locatedWords(typed: string): Word[] {
  return [...typed.matchAll(WORD)].map(({ 0: whole, 1: name = '', 2: double, 3: single, index: start }) => {
    const quoted = double ?? single;
    return { value: quoted === undefined ? whole : name + quoted, start, end: start + whole.length };
  });
}

export function typedWords(typed: string): string[] {
  return locatedWords(typed).map(({ value }) => value);
}

/** Removes the options at one end of `words`, and gives them. */
function takeOptions(words: Word[], end: 'first' | 'last'): string[] {
  const isAt = (pattern: RegExp, at: number): boolean => pattern.test(words.at(at)?.value ?? '');
  const count = isAt(SAVE_OPTION, end === 'first' ? 0 : -2) ? 2 : Number(isAt(SAVE_SWITCH, end === 'first' ? 0 : -1));
  if (count === 0) return [];
  const taken = words.splice(end === 'first' ? 0 : -count, count).map(({ value }) => value);
  return end === 'first' ? [...taken, ...takeOptions(words, end)] : [...takeOptions(words, end), ...taken];
}

/** For `save KEY TEXT`, whose text is kept word for word, with its spacing, quotes and dashes. */
export function memorySaveWords(typed: string): string[] {
  const words = locatedWords(typed).slice(1);
  const leading = takeOptions(words, 'first');
  const key = words.splice(0, 1).map(({ value }) => value);
  const options = [...leading, ...takeOptions(words, 'first'), ...takeOptions(words, 'last')];
  if (words[0]?.value === '--') words.shift();
  const text = words.length > 1 ? [typed.slice(words[0]?.start, words.at(-1)?.end)] : words.map(({ value }) => value);
  return ['save', ...options, '--', ...key, ...text];
}
