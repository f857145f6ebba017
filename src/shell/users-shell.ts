import { shellQuoted } from '../core/shell-quote.ts';

/**
 * Runs `rewritten` only if each name is a program that this shell finds, and `original` otherwise. RTK starts programs
 * itself, so it would pass over an alias or a function, and only the shell knows of those and of its own PATH.
 */
export function ifPlainPrograms(names: readonly string[], rewritten: string, original: string): string {
  const tests = names.map((name) => String.raw`$(\command -v ${shellQuoted(name)}) == /*`);
  return `if [[ ${tests.join(' && ')} ]]; then ${rewritten}; else ${original}; fi`;
}

/**
 * A host that takes status 1 from `find` or `grep` as an answer goes by the last command in the text, which a rewrite
 * hides. It reads `[` the same way. This ending is never reached, and leaves every status as it was.
 */
export const STATUS_IS_AN_ANSWER = String.raw` || \builtin exit || [ 1 ]`;
