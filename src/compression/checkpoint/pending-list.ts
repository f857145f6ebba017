import { DAY_MS } from '../../core/time.ts';
import type { Message } from '../../sessions/message.ts';
import { answerIndex } from './answers.ts';
import { type AskingList, askingListIn, QUESTION_TOOL } from './asking-list.ts';
import { isTyped } from './dialogue.ts';
import { cutAt, fenced, paragraphs } from './quoting.ts';

const MAX_UNANSWERED_REPLIES = 20;
const MAX_REPLIES_ONCE_ANSWERED = 6;
const MAX_HELD_MS = 7 * DAY_MS;
const FIRST_REPLIES = 3;
const MAX_REPLY_CHARS = 400;

export interface PendingList {
  text: string;
  /** What the user has said since. */
  replies: string[];
  /** Which of the replies settled it, or -1. */
  answer: number;
  /** It has left the conversation in an earlier compaction. */
  isHeld: boolean;
}

/** What the user said in a message, by typing or through the question tool. */
export function saidIn(message: Message, questionCalls: ReadonlySet<string>): string {
  if (isTyped(message)) return message.text;
  return message.results.find(({ callId, isError }) => questionCalls.has(callId) && !isError)?.text ?? '';
}

export function questionCallsIn(messages: readonly Message[]): Set<string> {
  return new Set(
    messages.flatMap(({ calls }) => calls.filter(({ name }) => name === QUESTION_TOOL).map(({ id }) => id)),
  );
}

function newestList(messages: readonly Message[]): { list: AskingList; position: number } | undefined {
  for (const [position, message] of [...messages.entries()].reverse()) {
    const list = message.role === 'assistant' ? askingListIn(message) : undefined;
    if (list) return { list, position };
  }
  return undefined;
}

/** The newest list that asks something, for as long as a summary must carry it. */
export function pendingListOf(messages: readonly Message[], now: number): PendingList | undefined {
  const { list, position = 0 } = newestList(messages) ?? {};
  if (!list) return undefined;
  const later = messages.slice(position + 1);
  const questionCalls = questionCallsIn(messages.slice(position));
  const spoken = later.filter((message) => saidIn(message, questionCalls) !== '');
  const replies = spoken.map((message) => saidIn(message, questionCalls));
  const answers = [answerIndex(list, replies), spoken.findIndex((message) => !isTyped(message))];
  const answer = answers.filter((index) => index >= 0).sort((a, b) => a - b)[0] ?? -1;
  const lastSummary = later.findLastIndex(({ isSummary }) => isSummary);
  const isHeld = lastSummary >= 0;
  const answering = spoken[answer];
  const isReleased = answering
    ? later.indexOf(answering) < lastSummary || (!isHeld && replies.length > MAX_REPLIES_ONCE_ANSWERED)
    : replies.length > MAX_UNANSWERED_REPLIES || (isHeld && now - (messages[position]?.at ?? now) >= MAX_HELD_MS);
  return isReleased ? undefined : { text: list.text, replies, answer, isHeld };
}

/** The list word for word, with where it stands. */
export function quotePending({ text, replies, answer, isHeld }: PendingList): string {
  const standing =
    answer >= 0 ? 'answered since' : replies.length > 0 ? 'no clear answer to all of it yet' : 'unanswered';
  const shown = replies.flatMap((reply, at) => {
    const isShown = at < FIRST_REPLIES || at === answer || at === replies.length - 1;
    return isShown ? `${at === answer ? 'The answer: ' : ''}${cutAt(reply, MAX_REPLY_CHARS)}` : [];
  });
  const others = replies.length > shown.length ? ` (and ${replies.length - shown.length} more)` : '';
  return paragraphs(
    `The last list put to the user (${isHeld ? 'carried over, ' : ''}${standing}):\n${fenced(text)}`,
    shown.length > 0 && `The user's messages since${others}:\n${fenced(shown.join('\n--\n'))}`,
  );
}
