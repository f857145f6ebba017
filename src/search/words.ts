const OTHER = 1;
const LOWER = 2;
const UPPER = 3;
const DIGIT = 4;
/** Of a script that puts no spaces between words, or joins its particles on: Chinese, Japanese, Korean, Thai. */
const UNSPACED = 5;

const kinds = new Uint8Array(0x10000);

function classify(unit: number): number {
  if (unit >= 97 && unit <= 122) return LOWER;
  if (unit >= 65 && unit <= 90) return UPPER;
  if (unit >= 48 && unit <= 57) return DIGIT;
  const char = String.fromCharCode(unit);
  if (unit < 0xc0 || !/[\p{L}\p{M}]/u.test(char)) return OTHER;
  return /[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af\uf900-\ufaff]/.test(char) ? UNSPACED : LOWER;
}

function kindAt(text: string, at: number): number {
  if (at < 0 || at >= text.length) return OTHER;
  const unit = text.charCodeAt(at);
  kinds[unit] ||= classify(unit);
  return kinds[unit];
}

export const isDigitAt = (text: string, at: number): boolean => kindAt(text, at) === DIGIT;
export const isUnspacedAt = (text: string, at: number): boolean => kindAt(text, at) === UNSPACED;

/** Whether a word can start or end before offset `at`. The parts of `camelCase` and `HTTPServer` are words. */
export function isWordEdge(text: string, at: number): boolean {
  const before = kindAt(text, at - 1);
  const after = kindAt(text, at);
  if (before === OTHER || after === OTHER || before === UNSPACED || after === UNSPACED) return true;
  return after === UPPER && (before === LOWER || kindAt(text, at + 1) === LOWER);
}

export function wordEnd(text: string, start: number): number {
  let end = start + 1;
  while (!isWordEdge(text, end)) end++;
  return end;
}

/** Whether the word at `start` goes on from the one that ended at `end`, as in `aB`, `a_b`, `a-b` and `1.2`. */
function isJoined(text: string, end: number, start: number): boolean {
  if (isUnspacedAt(text, start) || isUnspacedAt(text, end - 1)) return false;
  if (start !== end + 1) return start === end;
  const mark = text[end];
  return mark === '_' || mark === '-' || (mark === '.' && isDigitAt(text, end - 1) && isDigitAt(text, start));
}

/** Visits every word, saying whether it continues an identifier. In an unspaced script each character is a word. */
export function forEachWord(text: string, visit: (start: number, end: number, joined: boolean) => void): void {
  let end = -2;
  for (let start = 0; start < text.length; start++) {
    if (kindAt(text, start) === OTHER) continue;
    const joined = isJoined(text, end, start);
    end = wordEnd(text, start);
    visit(start, end, joined);
    start = end - 1;
  }
}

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
