import { Tiktoken } from 'js-tiktoken/lite';
import cl100k from 'js-tiktoken/ranks/cl100k_base';
import o200k from 'js-tiktoken/ranks/o200k_base';

const RANKS = { o200k_base: o200k, cl100k_base: cl100k };
/** The encoder's time grows with the square of an unbroken run's length, so longer runs are counted in parts. */
const MAX_RUN_CHARS = 128;
const PARTS_OF_RUN = new RegExp(`.{1,${MAX_RUN_CHARS}}`, 'gsu');

type Encoding = keyof typeof RANKS;

interface TokenCount {
  tokens: number;
  /** False when a long run was split, which can move the count by a token at each cut. */
  exact: boolean;
}

/** Building a counter takes most of a second. Text that spells a special token is counted as plain text. */
export function tokenCounter(encoding: Encoding): (text: string) => TokenCount {
  const encoder = new Tiktoken(RANKS[encoding]);
  const runs = new RegExp(RANKS[encoding].pat_str, 'gu');
  const known = new Map<string, number>();
  const tokensIn = (run: string): number => {
    const tokens = known.get(run) ?? encoder.encode(run, [], []).length;
    known.set(run, tokens);
    return tokens;
  };
  return (text) => {
    const count = { tokens: 0, exact: true };
    for (const [run] of text.matchAll(runs)) {
      const parts = run.length > MAX_RUN_CHARS ? (run.match(PARTS_OF_RUN) ?? []) : [run];
      for (const part of parts) count.tokens += tokensIn(part);
      count.exact &&= parts.length === 1;
    }
    return count;
  };
}
