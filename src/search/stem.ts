const MIN_STEM_CHARS = 3;
/** A longer ending leaves less to go on, so it must leave more: `migr|ation`, but not `st|ation`. */
const MIN_ROOT_CHARS = 4;

/** English endings, taken off in turn: `deploy|ment|s`, `migr|at|ing`, `log|g|ed`. */
const ENDINGS: readonly (readonly [RegExp, number])[] = [
  [/(?<![su])s$/, MIN_STEM_CHARS],
  [/(?:ying|ied|ie|ing|(?<!e)ed|e)$/, MIN_STEM_CHARS],
  [/(?:ication|ation|ator|at|ment|ion|ur)$/, MIN_ROOT_CHARS],
  [/y$/, MIN_STEM_CHARS],
  [/(?<=([^aeiouslfz]))\1$/, MIN_STEM_CHARS],
];
const CYRILLIC_ENDING = /[аеиоуыэюяйь]{1,2}(?:[мхвт][иь]?)?$/;

function without(word: string, ending: RegExp, minChars: number): string {
  const rest = word.replace(ending, '');
  return rest.length >= minChars ? rest : word;
}

const MAX_REMEMBERED = 10_000;
const stems = new Map<string, string>();

function stripped(word: string): string {
  if (/^[a-z]+$/.test(word)) return ENDINGS.reduce((stem, [ending, minChars]) => without(stem, ending, minChars), word);
  return /^\d+s$/.test(word) ? word.slice(0, -1) : without(word, CYRILLIC_ENDING, MIN_STEM_CHARS);
}

/** What the forms of a lower-case word share. It is always a start of the word, so that a plain scan can look for it. */
export function stemOf(word: string): string {
  const stem = stems.get(word) ?? stripped(word);
  if (stems.size < MAX_REMEMBERED) stems.set(word, stem);
  return stem;
}
