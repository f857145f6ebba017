import { phrasing } from './wording.ts';

/** In the order in which they are tried: "you can now use any, never mind the rule" takes a rule back. */
const KINDS = ['withdrawal', 'hold', 'firmRule', 'rule', 'goAhead', 'preference'] as const;
type InstructionKind = (typeof KINDS)[number];

const QUESTION = /(?<!\b(?:ok|okay|alright|got it|understood|please))[?？]\s*$/i;
const POLITE_ORDER = /^(?:can|could|will|would) you\b/i;

/** What a sentence of the user's does, going by its wording. A question lays down no rule. */
export function instructionKind(sentence: string): InstructionKind | undefined {
  const { has } = phrasing(sentence);
  const kind = KINDS.find(has);
  const isQuestion = QUESTION.test(sentence) && !POLITE_ORDER.test(sentence);
  return isQuestion && isLastingRule(kind) ? undefined : kind;
}

export function isLastingRule(kind: InstructionKind | undefined): boolean {
  return kind === 'firmRule' || kind === 'rule';
}
