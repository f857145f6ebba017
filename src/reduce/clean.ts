// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal codes are made of control characters
import { TERMINAL_CODE } from '../core/terminal-text.ts';

const BACK_TO_FIRST_COLUMN = /\x1b\[[01]?G/g;
const OVERSTRIKE = /[^\n\x08]?\x08/g;
const PROGRESS = /\d ?%|\d\/\d|\d ?[kKMG]i?B|\d:\d\d|[\u2800-\u28ff]/;

export function withoutTerminalCodes(text: string): string {
  const plain = text.includes('\x1b') ? text.replace(BACK_TO_FIRST_COLUMN, '\r').replace(TERMINAL_CODE, '') : text;
  return plain.includes('\b') ? plain.replace(OVERSTRIKE, '') : plain;
}

function lettersOf(text: string): string {
  return text.replace(/[^A-Za-z\u00c0-\u1fff\u2e80-\ud7ff]+/g, '');
}

/** Most of a state's letters: a redraw may change how a line ends. */
function stemOf(state: string): string {
  const letters = lettersOf(state);
  return letters.slice(0, Math.ceil(letters.length * 0.8));
}

/** Drops the earlier states of a progress display. A message that was merely written over stays. */
export function withoutRedraws(line: string): string {
  if (!line.includes('\r')) return line;
  const states = line.split('\r').filter((state) => state.trim() !== '');
  const isRedrawn = (state: string, next: string): boolean =>
    (PROGRESS.test(state) && !/error|fail|fatal|warn/i.test(state)) || lettersOf(next).startsWith(stemOf(state));
  return states.filter((state, at) => at === states.length - 1 || !isRedrawn(state, states[at + 1] ?? '')).join('\r');
}
