import { phrasing, withoutWords } from '../../rules/wording.ts';
import { type Term, termsOf } from '../../search/terms.ts';

/** A prompt that may be asking about an earlier output. */
export interface FollowUp {
  /** Whether it says so, as in "show the error". If not, only a close match can tell. */
  refersBack: boolean;
  wantsFailure: boolean;
  /** What it is about, beyond the words of asking: `grep`, of "what did that grep find". */
  terms: Term[];
}

/** A longer prompt is a task or a paste. */
const MAX_FOLLOW_UP_CHARS = 400;

export function followUpIn(prompt: string): FollowUp | undefined {
  if (prompt.length > MAX_FOLLOW_UP_CHARS) return undefined;
  const { has, position } = phrasing(prompt);
  const asks = /[?？]/.test(prompt) || has('request');
  if (!asks || position('task') < position('request') || has('advice')) return undefined;
  if (!has('earlierOutput')) return { refersBack: false, wantsFailure: false, terms: termsOf(prompt) };
  return { refersBack: true, wantsFailure: has('failure'), terms: termsOf(withoutWords(prompt, 'askingWord')) };
}
