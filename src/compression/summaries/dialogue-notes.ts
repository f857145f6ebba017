import { clipped } from '../../core/lines.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { instructionKind } from '../../rules/instructions.ts';
import type { Message } from '../../sessions/message.ts';
import { type Note, RULE_WEIGHT } from './note.ts';
import { type Sentence, sentencesOf } from './sentences.ts';

const DECISION =
  /\b(?:decided|decision(?=:| is| was)|chose|chosen|agreed|settled on|opted|(?:go|going|went) with|(?:we|I)(?:['’]ll| will) (?:use|keep)|let['’]s use|switch(?:ed|ing) to)\b/i;
const CONTRAST = /\b(?:instead of|rather than|deliberately|on purpose)\b/i;
const CAUSE =
  /\b(?:root cause|caused by|the (?:real |actual )?(?:cause|problem|issue|bug|fix) (?:is|was)|turn(?:s|ed) out|(?:fixed|resolved|solved) (?:it |this |that )?(?:by|with|in)|fails? because)\b|^(?:Fixed |Fix:|Cause:)/i;
const ERROR =
  /(?:[Ee]rror|Exception):|\b(?:E(?:CONN|ADDR|NO|ACCES|PERM|TIME)[A-Z]*|(?:fails?|failed|failing|crash\w*) with|(?:throws?|threw|raise[sd]|got|hit) (?:an? )?`?\w+(?:Error|Exception))\b/;
const OPEN =
  /\bTODO\b|\b(?:[Ss]till (?:needs?|open|to do|missing|fail\w*|have to)|[Nn]ot yet|[Nn]ext steps?|(?:remains|left) to|[Oo]pen (?:work|question|item)s?|[Ff]ollow-up:|[Bb]locked (?:on|by)|(?:have|has)(?:n['’]t| not) (?:been )?(?:\w+ed|run)|[Nn]ot (?:pushed|committed|tested|verified))|^(?:Remaining|Next|Open|Pending|To ?do):/;
const OPEN_HEADING =
  /\b(?:next steps?|remaining|open (?:work|items|questions)|to ?do|follow-ups?|not (?:done|addressed)|deferred)\b/i;
const NARRATION =
  /^(?:(?:now|first|next|ok(?:ay)?|good|great|perfect)\W+)?(?:let me|let['’]s|I['’]ll|I will|I need to|now)\b|^.{0,80}:$/i;
const PREAMBLE = /^(?:here(?:['’]s| is| are)|tell me|let me know)\b/i;
const TELLING_HEADING = /\b(?:cause|problem|fix|decision|verdict|conclusion|recommend\w*|bottom line)\b/i;
const SPECIFIC = /`[^`]+`|\w\.[a-z]{1,4}\b|\w\/\w|[a-z][A-Z]|\w_\w|\d{2}/;

/** A reply shorter than this, such as "yes, do it", means nothing without the question before it. */
const SHORT_REPLY_CHARS = 30;
/** A message this long reports something, though the agent then went on working. */
const REPORT_CHARS = 600;
/** "Done." and "Findings:" fit any gap in a summary, and say nothing there. */
const FRAGMENT_TOKENS = 4;
const PASTE_SENTENCES = 12;
/** Work that was open before the last few requests has most likely been done since. */
const OPEN_WITHIN_TURNS = 3;

interface Place {
  position: number;
  /** How many times the user spoke before and after this message. */
  turnsBefore: number;
  turnsAfter: number;
  /** Whether this is a report, or the agent's last word before the user's next. */
  isOutcome: boolean;
}

type Rating = Pick<Note, 'section' | 'weight'>;

/** What takes a rule back weighs as much as the rule, or the rule alone would be kept. */
function isInstruction(sentence: string): boolean {
  const kind = instructionKind(sentence);
  return (
    kind !== undefined && kind !== 'preference' && (kind !== 'goAhead' || sentence.length >= SHORT_REPLY_CHARS / 2)
  );
}

function rateCues({ text, under, opensHeading }: Sentence, place: Place, isUser: boolean): Rating | undefined {
  if ((OPEN.test(text) && !/\bif\b/i.test(text)) || OPEN_HEADING.test(under)) {
    if (place.turnsAfter < OPEN_WITHIN_TURNS) return { section: 'open', weight: place.isOutcome || isUser ? 7 : 3 };
    if (/^(?:TODO|Open|Still)\b/.test(text)) return { section: 'open', weight: 6 };
  }
  if (isUser && (isInstruction(text) || DECISION.test(text))) return { section: 'dialogue', weight: RULE_WEIGHT };
  if (CAUSE.test(text) || (opensHeading && TELLING_HEADING.test(under))) return { section: 'dialogue', weight: 6.5 };
  if (DECISION.test(text)) return { section: 'dialogue', weight: 6.5 };
  if (CONTRAST.test(text) && !NARRATION.test(text)) return { section: 'dialogue', weight: 4 };
  return ERROR.test(text) ? { section: 'dialogue', weight: isUser ? 6 : 5.5 } : undefined;
}

function plainWeight({ text }: Sentence, index: number, place: Place, isUser: boolean): number {
  const specific = SPECIFIC.test(text) ? 1 : 0;
  const opensSession = isUser && place.turnsBefore === 0 && index === 0;
  if (!specific && !opensSession && estimateTokens(text) <= FRAGMENT_TOKENS) return 1;
  if (isUser) return (place.turnsBefore === 0 ? 10 : 7) / (1 + index / 3) + specific / 2;
  if (NARRATION.test(text) || PREAMBLE.test(text)) return 1;
  if (!place.isOutcome) return text.length < 2 * SHORT_REPLY_CHARS ? 1 : 1 + specific;
  const opening = text.length < SHORT_REPLY_CHARS ? 2 : 5;
  return Math.max(1.5, opening / (1 + index / 3)) + specific + (place.turnsAfter === 0 ? 2 : 0);
}

function notesOf(message: Message, place: Place): Note[] {
  const isUser = message.role === 'user';
  const speaker = isUser ? 'User' : 'Agent';
  return sentencesOf(message.text).map((sentence, index, all) => {
    // What the user wants often comes after what they pasted.
    const isClosing = isUser && index === all.length - 1;
    const plain = plainWeight(sentence, isClosing ? Math.min(index, 1) : index, place, isUser);
    const { section, weight } = rateCues(sentence, place, isUser) ?? { section: 'dialogue', weight: 0 };
    // Deep in a long paste, a cue word is more often someone else's than the user's own.
    const cued = isUser && index > PASTE_SENTENCES && !isClosing ? weight * 0.6 : weight;
    return {
      section,
      position: place.position,
      speaker,
      sentence: index,
      text: sentence.text,
      weight: Math.max(plain, cued),
    };
  });
}

function shortReplyNote(reply: string, before: string, position: number): Note {
  const isAnswer = !/^\/|\?$/.test(reply);
  const question = sentencesOf(isAnswer ? before : '')
    .slice(-3)
    .findLast(({ text }) => text.endsWith('?'));
  const text = clipped(reply, SHORT_REPLY_CHARS) + (question ? ` (asked: ${clipped(question.text, 160)})` : '');
  return {
    section: 'dialogue',
    position,
    speaker: 'User',
    text,
    weight: question || !isAnswer || isInstruction(reply) ? 6 : 4.5,
  };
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
    const isLastWord = message.calls.length === 0 && spoken[at + 1]?.[1].role !== 'assistant';
    const isOutcome = isLastWord || message.text.length >= REPORT_CHARS;
    return notesOf(message, { position, turnsBefore, turnsAfter: turns - turnsSoFar, isOutcome });
  });
}
