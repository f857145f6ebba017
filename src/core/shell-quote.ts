/** One word for a POSIX shell, whatever it holds. */
export function shellQuoted(word: string): string {
  return /^[\w./:@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
