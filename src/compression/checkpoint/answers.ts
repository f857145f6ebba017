import type { AskingList } from './asking-list.ts';

const END = String.raw`\s*(?:$|[.,;:!\n—–]| - )`;
/** These settle a list only when they stand alone: "ok, first fix the build" has moved on without answering. */
const BARE_VERDICT = /^(?:(?:ok(?:ay)?|no|nope|sure|fine|great|please|thanks|thank you|go|proceed|do it)\b[\s,.!]*)+$/;
const VERDICT = new RegExp(
  String.raw`^(?:(?:ok(?:ay)?|sure|great|fine|please|just|let['’]?s)[\s,.!]+)*(?:(?:yes|yep|yeah|agreed?|approved?|lgtm|sounds good|go ahead|go for it|(?:do )?(?:both|neither|all|none)(?: of (?:them|these|those|the above)| three| four)?)(?: please)?${END}|(?:yes|no) to all\b)`,
);
const RECOMMENDATIONS =
  /\b(?:go(?:ing)? with|take|use|follow|accept|do|agree with|yes to) (?:all )?(?:of )?(?:your |the )?(?:rec|recommendation|suggestion|recommended|default)s?\b(?! (?!for\b|on\b|and\b|but\b|please\b|option|one)\w)|\bas (?:you )?(?:recommend|suggest)(?:ed)?\b|^your call\b/;
const NUMBER = String.raw`(\d{1,2})[a-z]?(?![\w/-]|\.\d)`;
const JOINED = `${NUMBER}(?:\\s*(?:,|and|&|\\+)\\s*(?:and )?\\d{1,2}[a-z]?\\b)`;
const PICKS = [
  `\\b(?:go with|do|pick|choose|take|use|prefer|try|select) (?:${JOINED}+|${NUMBER})(?: please)?${END}`,
  `(?:(?<!\\b(?:issue|pr|bug|ticket|fixes|closes) )#|\\b(?:option|question|item|number) )${NUMBER}`,
  `^(?:${JOINED}+|${NUMBER})(?: please)?${END}`,
  '(?:^|[\\n,;.] ?)(\\d{1,2})(?:[.):=]\\s|\\s?-\\s|[a-d]\\b| (?:yes|no)\\b)',
  `\\b(?:yes|no)(?: to| on)? (?:${JOINED}+|${NUMBER})`,
].map((pattern) => new RegExp(pattern, 'g'));
/** Asking about an option, or turning one down, leaves the choice open. */
const NO_CHOICE =
  /(?<=^|[.,;!?\n] ?)(?:(?:what|why|how|which|is|does|would)\b[^.!?\n]*\?|(?:explain|tell me|not|do not|don['’]?t)\b[^.,;!?\n]*)/g;
const MAX_READ_CHARS = 2000;

function pickedNumbers(reply: string): number[] {
  const picks = PICKS.flatMap((pattern) => reply.match(pattern) ?? []);
  return picks.flatMap((pick) => pick.match(/\d+/g) ?? []).map(Number);
}

/** The items of a list that each ask a question of their own. In a list of options there are none. */
function itemsOf(list: string): { number: number; asks: boolean }[] {
  return list.split(/^(?= {0,1}(?:\*\*)?\d{1,2}[.)])/m).flatMap((item) => {
    const number = /^\W*(\d{1,2})[.)]/.exec(item)?.[1];
    return number ? { number: Number(number), asks: /[?？]/.test(item.split('\n\n')[0] ?? '') } : [];
  });
}

/**
 * Finds the reply that settles a list, or gives -1. One pick settles a list of options; a list of separate questions
 * stays open until each has had its answer.
 */
export function answerIndex({ text, labels }: AskingList, replies: readonly string[]): number {
  const items = itemsOf(text);
  const questions = items.filter(({ asks }) => asks);
  const picked = new Set<number>();
  return replies.findIndex((typed) => {
    const reply = typed.slice(0, MAX_READ_CHARS).split('```', 1)[0]?.trim().toLowerCase() ?? '';
    const chosen = reply.replace(NO_CHOICE, '');
    if (BARE_VERDICT.test(reply) || VERDICT.test(reply) || RECOMMENDATIONS.test(chosen)) return true;
    const opensWith = (label: string): boolean =>
      reply.startsWith(label) && /^(?:$|[ ,.])/.test(reply.slice(label.length));
    if (labels.some((label) => opensWith(label.toLowerCase().replace(/ \(recommended\)$/, '')))) return true;
    for (const number of pickedNumbers(chosen)) picked.add(number);
    const isPicked = ({ number }: { number: number }): boolean => picked.has(number);
    return questions.length > 1 ? questions.every(isPicked) : items.some(isPicked);
  });
}
