import { estimateTokens } from './token-estimate.ts';

/** Room in a context. Hosts cap characters, and users cap tokens. */
export interface Budget {
  chars: number;
  tokens: number;
}

/** Our token count is an estimate, and a budget is a promise, so text is charged this much more. */
const ESTIMATE_MARGIN = 1.25;

export function remainderOf({ chars, tokens }: Budget, text: string): Budget {
  return { chars: chars - text.length, tokens: tokens - estimateTokens(text) * ESTIMATE_MARGIN };
}

export function fits(text: string, budget: Budget): boolean {
  return text.length <= budget.chars && remainderOf(budget, text).tokens >= 0;
}

/** The longest of the texts that `make` gives for ever fewer characters that fits the budget. */
export function longestFitting<Made extends { text: string }>(
  budget: Budget,
  minChars: number,
  maxChars: number,
  make: (chars: number) => Made,
): Made | undefined {
  for (let chars = Math.min(maxChars, budget.chars); chars >= minChars; chars = Math.floor(chars * 0.8)) {
    const made = make(chars);
    if (fits(made.text, budget)) return made;
  }
  return undefined;
}
