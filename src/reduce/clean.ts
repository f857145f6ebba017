// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal codes are made of control characters
import { TERMINAL_CODE } from '../core/terminal-text.ts';

const BACK_TO_FIRST_COLUMN = /\x1b\[[01]?G/g;
const OVERSTRIKE = /[^\n\x08]?\x08/g;
const PROGRESS = /\d ?%|\d\/\d|\d ?[kKMG]i?B|\d:\d\d|[\u2800-\u28ff]/;
const WORD = /\p{L}{4,}/gu;
const MAX_STATE_CHARS = 500;
const MAX_SHRINK_CHARS = 4;

export function withoutTerminalCodes(text: string): string {
  const plain = text.includes('\x1b') ? text.replace(BACK_TO_FIRST_COLUMN, '\r').replace(TERMINAL_CODE, '') : text;
  return plain.includes('\b') ? plain.replace(OVERSTRIKE, '') : plain;
}

/** The words of a state, without the figures, units and bars that change as it is drawn again. */
function wordsOf(state: string): string {
  return state.match(WORD)?.join('') ?? '';
}

/** Whether `other` is the same display at another moment. Data that ran on after a meter makes it longer, and is not. */
function isSameDisplay(state: string, other: string | undefined): boolean {
  if (other === undefined || state.length > MAX_STATE_CHARS) return false;
  const words = wordsOf(state);
  const isLike = wordsOf(other).startsWith(words.slice(0, Math.ceil(words.length * 0.8)));
  return isLike && state.trimEnd().length <= other.trimEnd().length + MAX_SHRINK_CHARS;
}

/** Drops a Windows line end, and the earlier states of a progress display. A message or data that was merely written over stays. */
export function withoutRedraws(typed: string): string {
  const line = typed.endsWith('\r') ? typed.slice(0, -1) : typed;
  if (!line.includes('\r')) return line;
  const states = line.split('\r').filter((state) => state.trim() !== '');
  const isRedrawn = (state: string, at: number): boolean => {
    const next = states[at + 1];
    if (next === undefined) return false;
    if (next.startsWith(state)) return true;
    return PROGRESS.test(state) && (isSameDisplay(state, next) || isSameDisplay(state, states[at - 1]));
  };
  return states.filter((state, at) => !isRedrawn(state, at)).join('\r');
}
