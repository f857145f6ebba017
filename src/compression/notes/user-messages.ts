import { clipped } from '../../core/lines.ts';
import type { Message, TypedText } from '../../sessions/message.ts';

/** A reply this short, such as "yes", means nothing without the question before it. */
const SHORT_REPLY_CHARS = 30;
const MAX_NOTE_CHARS = 160;

/** One thing that the user typed, wherever they typed it. */
export interface UserMessage {
  /** From 1, in the order typed. */
  number: number;
  /** The index of its row in the conversation. */
  row: number;
  at?: number;
  source: TypedText['source'];
  text: string;
  /** What it replies to. These are not the user's words. */
  note?: string;
}

function closingQuestion(reply: string): string | undefined {
  const lastLine = reply.trimEnd().slice(-MAX_NOTE_CHARS).split('\n').at(-1) ?? '';
  // A reply to a list is about all of it, not its last item.
  return /[?？]\W*$/.test(lastLine) && !/^\W*\d/.test(lastLine)
    ? lastLine.split(/(?<=[.!]) |(?<=[。！])/).at(-1)
    : undefined;
}

function noteOn({ source, text, about }: TypedText, message: Message, reply?: Message): string | undefined {
  if (source === 'goal') return 'the goal';
  if (source === 'refusal') {
    const call = reply?.calls.find(({ id }) => message.results.some(({ callId }) => callId === id));
    return `refusing ${call?.command ?? [call?.name ?? 'a call', call?.path].filter(Boolean).join(' ')}`;
  }
  const isShortReply = source === 'prompt' && text.length < SHORT_REPLY_CHARS;
  const question = isShortReply ? closingQuestion(reply?.text ?? '') : about;
  return question && (source === 'answer' || isShortReply ? `asked: ${question}` : `with ${question}`);
}

/** The user's side of a conversation, without our own commands and without goals that have ended or been replaced. */
export function userMessages(messages: readonly Message[], mask: (text: string) => string): UserMessage[] {
  const lastGoalChange = messages.findLastIndex(
    ({ endsGoal, typed }) => endsGoal || typed?.some(({ source }) => source === 'goal'),
  );
  const found: UserMessage[] = [];
  let reply: Message | undefined;
  for (const [row, message] of messages.entries()) {
    if (message.role === 'assistant') reply = message;
    for (const typed of message.typed ?? []) {
      const { source, text, about = '' } = typed;
      const isOurs = about.startsWith('/spillway:') || text.startsWith('spillway:');
      if (text === '' || (isOurs && source.endsWith('command')) || (source === 'goal' && row < lastGoalChange))
        continue;
      const note = clipped(mask(noteOn(typed, message, reply) ?? ''), MAX_NOTE_CHARS) || undefined;
      found.push({ number: found.length + 1, row, at: message.at, source, text: mask(text), note });
      if (source === 'prompt') reply = undefined;
    }
  }
  return found;
}
