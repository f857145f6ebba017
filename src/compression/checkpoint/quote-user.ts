import { fenced, paragraphs } from '../../core/markdown.ts';
import { isLastingRule } from '../../rules/instructions.ts';
import { chooseParts } from './choose-parts.ts';
import { plainly, quotationsIn } from './item-match.ts';
import type { Part } from './message-parts.ts';
import type { Situation } from './situation.ts';
import type { StoredConversation } from './stored-conversation.ts';
import type { UserMessage } from './user-messages.ts';

const LEAD =
  "The user's own words so far, oldest first. They are not new requests: much is done already, and a later message overrides an earlier one. Notes in [brackets] are ours.";
/** The list's answer is most likely among these. */
const REPLIES_TO_LIST = 3;
const SHRINK_CHARS = 50;

function lineAt(message: UserMessage, offset: number, stored?: StoredConversation): number | undefined {
  const first = stored?.firstLines.get(message.number);
  return first && first + message.text.slice(0, offset).split('\n').length - 1;
}

function quoteMessage(message: UserMessage, parts: readonly Part[], stored?: StoredConversation): string {
  const { number, note, text } = message;
  const between = (from: number, to: number): string => {
    const gap = text.slice(from, to);
    if (gap.trim() === '') return gap;
    const [first, last] = [from + gap.search(/\S/), from + gap.trimEnd().length].map((at) =>
      lineAt(message, at, stored),
    );
    return first === last ? ' […] ' : `\n[… lines ${first}-${last}]\n`;
  };
  const quoted = parts.map((part, at) => between(parts[at - 1]?.end ?? 0, part.start) + part.text).join('');
  return `[${number}${note ? `, ${note}` : ''}] ${(quoted + between(parts.at(-1)?.end ?? 0, text.length)).trim()}`;
}

function quoteChosen({ said, parts }: Situation, chosen: readonly Part[], stored?: StoredConversation): string {
  const kept = new Map<UserMessage, Part[]>();
  for (const part of chosen) kept.set(part.message, [...(kept.get(part.message) ?? []), part]);
  const missing = said.length - kept.size;
  const lead = missing > 0 ? `${LEAD} ${missing} of ${said.length} messages were pastes or did not fit.` : LEAD;
  const quotes = [...kept].map(([message, own]) => quoteMessage(message, own, stored));
  return parts.length > 0 && quotes.length > 0 ? `${lead}\n${fenced(quotes.join('\n'))}` : '';
}

/** The list that the agent last put to the user, so that "go with your recommendations" still points at something. */
export function quoteList({ list }: Situation): string {
  if (!list) return '';
  const standing =
    list.replies > 0 ? `Message ${list.nextMessage} and later ones may answer it` : 'It has no answer yet';
  return `The last list that the agent put to the user. ${standing}:\n${fenced(list.text)}`;
}

/** As much of what the user typed as fits, and the list that they were last asked about. */
export function quoteUser(situation: Situation, roomChars: number, stored?: StoredConversation): string {
  const { parts, list, notedRules } = situation;
  const asked = quoteList(situation).length < roomChars / 2 ? quoteList(situation) : '';
  // A model that wrote a checkpoint has found rules that no wording shows.
  const noted = notedRules.flatMap(quotationsIn).map(plainly);
  const pins = ({ text, message, sentences }: Part): boolean => {
    const sinceList = message.number - (list?.nextMessage ?? Number.POSITIVE_INFINITY);
    const isReply = sinceList >= 0 && sinceList < REPLIES_TO_LIST && text === message.text;
    return isReply || (sentences.every(({ kind }) => !isLastingRule(kind)) && noted.some(isIn(plainly(text))));
  };
  const pinned = new Set(parts.filter(pins));
  for (let room = roomChars - asked.length - LEAD.length; room > 0; ) {
    const text = paragraphs(quoteChosen(situation, chooseParts(parts, room, pinned), stored), asked);
    if (text.length <= roomChars) return text;
    room -= text.length - roomChars + SHRINK_CHARS;
  }
  return '';
}

export const isIn =
  (text: string) =>
  (quotation: string): boolean =>
    quotation.trim() !== '' && text.includes(quotation);
