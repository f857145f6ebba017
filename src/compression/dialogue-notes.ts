import type { Message } from '../core/conversation.ts';
import { clipped } from '../core/lines.ts';
import type { Note } from './note.ts';
import { type Sentence, sentencesOf } from './sentences.ts';

const RULE =
  /\b(?:never|always|must|do not|don['’]t|should(?:n['’]t| not)|make sure|instead of|remember|important|required?|constraint)\b/i;
const DECISION =
  /\b(?:decid\w+|decision|chose|chosen|agreed|settled on|opted|(?:go|going|went) with|(?:we|I)(?:['’]ll| will) (?:use|keep)|let['’]s use|switch(?:ed|ing) to|instead of|rather than|deliberately|on purpose)\b/i;
const CAUSE =
  /\b(?:root cause|caused by|the (?:real |actual )?(?:cause|problem|issue|bug|fix) (?:is|was)|turn(?:s|ed) out|(?:fixed|resolved|solved) (?:it |this |that )?(?:by|with|in)|fails? because)\b|^(?:Fix(?:ed)?|Cause)\b/i;
const ERROR = /\b(?:\w+(?:Error|Exception)|E[A-Z]{5,}|(?:fails?|failed|failing|crash\w*) with)\b|\b[Ee]rror:/;
const OPEN =
  /\bTODO\b|\b(?:[Ss]till (?:needs?|open|to do|missing|fail\w*|have to)|[Nn]ot yet|[Nn]ext steps?|(?:remains|left) to|[Oo]pen (?:work|question|item)s?|[Ff]ollow-up:|[Bb]locked (?:on|by)|(?:have|has)(?:n['’]t| not) (?:been )?(?:\w+ed|run)|[Nn]ot (?:pushed|committed|tested|verified))|^(?:Remaining|Next|Open|Pending|To ?do):/;
const OPEN_HEADING =
  /\b(?:next steps?|remaining|open (?:work|items|questions)|to ?do|follow-ups?|not (?:done|addressed)|deferred)\b/i;
const NARRATION =
  /^(?:(?:now|first|next|ok(?:ay)?|good|great|perfect)\W+)?(?:let me|let['’]s|I['’]ll|I will|I need to|now)\b|:$/i;
const SPECIFIC = /`[^`]+`|\w\.[a-z]{1,4}\b|\w\/\w|[a-z][A-Z]|\w_\w|\d{2}/;

/** A reply shorter than this, such as "yes, do it", means nothing without the question before it. */
const SHORT_REPLY_CHARS = 30;
/** Work that was open before the last few requests has most likely been done since. */
const OPEN_WITHIN_TURNS = 3;

interface Place {
  position: number;
  /** How many times the user spoke before and after this message. */
  turnsBefore: number;
  turnsAfter: number;
  /** Whether this is the agent's last word before the user's next. */
  isOutcome: boolean;
}

type Rating = Pick<Note, 'section' | 'weight'>;

function rateCues({ text, under }: Sentence, place: Place, isUser: boolean): Rating | undefined {
  if (OPEN.test(text) || OPEN_HEADING.test(under)) {
    if (place.turnsAfter < OPEN_WITHIN_TURNS) return { section: 'open', weight: place.isOutcome || isUser ? 7 : 3 };
    if (/^(?:TODO|Open|Still)\b/.test(text)) return { section: 'open', weight: 6 };
  }
  if (isUser && (RULE.test(text) || DECISION.test(text))) return { section: 'dialogue', weight: 8 };
  if (CAUSE.test(text)) return { section: 'dialogue', weight: 6 };
  if (DECISION.test(text)) return { section: 'dialogue', weight: /instead of|rather than/.test(text) ? 4.5 : 6.5 };
  return ERROR.test(text) ? { section: 'dialogue', weight: isUser ? 6 : 4 } : undefined;
}

function plainWeight({ text }: Sentence, index: number, place: Place, isUser: boolean): number {
  const specific = SPECIFIC.test(text) ? 1 : 0;
  if (isUser) return (place.turnsBefore === 0 ? 10 : 7) / (1 + index / 3) + specific / 2;
  if (NARRATION.test(text)) return specific / 2;
  if (!place.isOutcome) return 1 + specific;
  const opening = text.length < SHORT_REPLY_CHARS ? 2 : 4.5;
  return Math.max(1.5, opening / (1 + index / 3)) + specific + (place.turnsAfter === 0 ? 2 : 0);
}

function notesOf(message: Message, place: Place): Note[] {
  const isUser = message.role === 'user';
  const speaker = isUser ? 'User' : 'Agent';
  return sentencesOf(message.text).map((sentence, index) => {
    const plain = plainWeight(sentence, index, place, isUser);
    const { section, weight } = rateCues(sentence, place, isUser) ?? { section: 'dialogue', weight: 0 };
    // Deep in a long paste, a cue word is more often someone else's than the user's own.
    const cued = index > 20 ? weight * 0.6 : weight;
    return { section, position: place.position, speaker, text: sentence.text, weight: Math.max(plain, cued) };
  });
}

function shortReplyNote(reply: string, before: string, position: number): Note {
  const question = sentencesOf(before)
    .slice(-3)
    .findLast(({ text }) => text.endsWith('?'));
  const text = clipped(reply, SHORT_REPLY_CHARS) + (question ? ` (asked: ${clipped(question.text, 160)})` : '');
  return { section: 'dialogue', position, speaker: 'User', text, weight: question || RULE.test(reply) ? 6 : 3.5 };
}

/** Every sentence that was typed or said, weighed by who said it, when, and what its wording shows it to be. */
export function dialogueNotes(messages: readonly Message[]): Note[] {
  const spoken = [...messages.entries()].filter(([, message]) => message.text !== '');
  const turns = spoken.filter(([, message]) => message.role === 'user').length;
  let turnsSoFar = 0;
  return spoken.flatMap(([position, message], at) => {
    const turnsBefore = message.role === 'user' ? turnsSoFar++ : turnsSoFar;
    if (message.role === 'user' && turnsBefore > 0 && message.text.length < SHORT_REPLY_CHARS) {
      return shortReplyNote(message.text, spoken[at - 1]?.[1].text ?? '', position);
    }
    const isOutcome = message.calls.length === 0 && spoken[at + 1]?.[1].role !== 'assistant';
    return notesOf(message, { position, turnsBefore, turnsAfter: turns - turnsSoFar, isOutcome });
  });
}
