const CARRIED_SHARE = 0.6;
const IGNORED = new Set(
  `the and for that this with from are was were will have has its any all you your our they them should must please
  always never not don dont ever avoid without user said rule question scope task project recommendation recommended
  retired answered done superseded promoted`.split(/\s+/),
);
const NEGATION = /\b(?:never|not|no|avoid|without|stop|dont)\b|n['’]t\b/i;
const BAN_AT_END = /\b(?:alone|untouched|unchanged|forbidden|banned|off[- ]limits|not allowed)\b/i;
const QUOTATION = /“((?:“[^“”\n]{0,200}”|[^“”\n]){1,2000})”|"([^"\n]{1,2000})"/g;
const SETTLED =
  /(?:^(?:\d{1,2}[.)] )?|[[(]|[—–→:;.?-] ?)\s*(retired|answered|done|superseded|promoted)(?=\s*(?:[\]):,.;—–]|- |$|(?:by|to|on)\b|\d|\())/im;

const folded = (text: string): string => text.normalize().toLowerCase();

function withoutEmphasis(text: string): string {
  return text.replace(/\*\*|__|~~/g, '');
}

/** Only what tells one rule from another. */
function wordsOf(text: string): Set<string> {
  const words = folded(text).match(/[\p{L}\p{N}]{3,}|\d+/gu) ?? [];
  return new Set(words.filter((word) => !IGNORED.has(word)));
}

function withoutNotes(item: string): string {
  return withoutEmphasis(item)
    .replace(/^\d{1,2}[.)] /, '')
    .replace(/\([^()]{0,200}\)|\d{4}-\d\d-\d\d/g, ' ');
}

/** Letters and digits alone, so that spacing, case and punctuation do not tell two texts apart. */
export function plainly(text: string): string {
  return ` ${(folded(text).match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')} `;
}

export function quotationsIn(item: string): string[] {
  return [...item.matchAll(QUOTATION)].map((match) => match[1] ?? match[2] ?? '');
}

/** How an item says that it no longer applies, if it does. The same words inside a quotation are the user's. */
export function settlementOf(item: string): string | undefined {
  const mark = SETTLED.exec(withoutEmphasis(item).replace(QUOTATION, '""'))?.[1]?.toLowerCase();
  return mark ?? (/^(?:\d{1,2}[.)] )?~~.+~~/s.test(item) ? 'retired' : undefined);
}

function negatedWords(text: string): Set<string> {
  const clauses = withoutNotes(text).split(/[,;:]|[.!?]\s|\bbut\b/i);
  const negated = clauses.map((clause) => {
    const start = BAN_AT_END.test(clause) ? 0 : clause.search(NEGATION);
    return start < 0 ? '' : clause.slice(start);
  });
  return wordsOf(negated.join(' '));
}

/** Whether most of what the two have in common is forbidden in one and not in the other. */
export function reverses(candidate: string, rule: string): boolean {
  const [before, after, words] = [negatedWords(rule), negatedWords(candidate), wordsOf(withoutNotes(candidate))];
  const shared = [...wordsOf(withoutNotes(rule))].filter((word) => words.has(word));
  const banned = shared.filter((word) => before.has(word));
  if (banned.length > 0) return banned.every((word) => !after.has(word));
  return shared.length > 0 && shared.every((word) => after.has(word));
}

export interface Candidate {
  text: string;
  words: Set<string>;
  isSettled: boolean;
}

export function candidateOf(text: string): Candidate {
  return { text, words: wordsOf(text), isSettled: settlementOf(text) !== undefined };
}

/** The candidates that account for an item. One that settles it need only name its first sentence. */
export function matchesOf(item: string, candidates: readonly Candidate[]): Candidate[] {
  const bare = withoutNotes(item);
  const [whole, opening] = [wordsOf(bare), wordsOf(bare.split(/(?<=[.!?])\s/, 1)[0] ?? '')];
  return candidates.filter(({ text, words, isSettled }) => {
    const wanted = [...(isSettled && opening.size > 0 ? opening : whole)];
    if (wanted.length === 0) return plainly(text).includes(plainly(bare));
    return wanted.filter((word) => words.has(word)).length >= CARRIED_SHARE * wanted.length;
  });
}
