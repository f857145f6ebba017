import type { Word } from './parse.ts';

export interface Arguments {
  /** One entry per flag, without its value: `-la --color=never` gives `-l`, `-a` and `--color`. */
  flags: string[];
  operands: Word[];
}

/** The flags in one word, and whether the last of them takes the next word as its value. */
export function flagsIn(word: string, valued: readonly string[]): { flags: string[]; takesNext: boolean } {
  if (word.startsWith('--')) return { flags: [word.replace(/=.*/s, '')], takesNext: valued.includes(word) };
  const letters = [...word.slice(1)].map((letter) => `-${letter}`);
  const valuedAt = letters.findIndex((flag) => valued.includes(flag));
  if (valuedAt < 0) return { flags: letters, takesNext: false };
  return { flags: letters.slice(0, valuedAt + 1), takesNext: valuedAt === letters.length - 1 };
}

export function isFlag(word: Word): boolean {
  return /^-./s.test(word.value) && word.value !== '--';
}

/** Splits words as getopt does. `valued` lists the flags that take a value. */
export function argumentsOf(words: readonly Word[], valued: readonly string[]): Arguments {
  const found: Arguments = { flags: [], operands: [] };
  let isValue = false;
  for (const [at, word] of words.entries()) {
    if (isValue) isValue = false;
    else if (word.value === '--') return { ...found, operands: [...found.operands, ...words.slice(at + 1)] };
    else if (!isFlag(word)) found.operands.push(word);
    else {
      const { flags, takesNext } = flagsIn(word.value, valued);
      found.flags.push(...flags);
      isValue = takesNext;
    }
  }
  return found;
}

/** Whether expanding the word could give a flag that is not in its text, as `*` does beside a file named `-delete`. */
export function mayBecomeFlag({ value, expands }: Word): boolean {
  return expands === 'variable' || (expands === 'pattern' && !/^(?:[\w./~]|--[\w-]+=)/.test(value));
}
