import type { Message } from './message.ts';
import type { Transcript } from './reader.ts';

/** What the model holds now. */
export interface PresentContext {
  /** Since the latest compaction, with the rows that it kept and the stubs that a sweep left. */
  messages: Message[];
  /** The mark of that compaction. */
  compaction?: Message;
  /** The model of the latest reply. */
  model?: string;
}

export function hasContent({ text, calls, results, typed, images, endsGoal }: Message): boolean {
  return text !== '' || calls.length + results.length > 0 || Boolean(typed || images || endsGoal);
}

/** What was said and done across all compactions, each thing once, without the turns that the user rewound. */
export function liveConversation({ messages }: Transcript): Message[] {
  return messages.filter((message) => !message.isRewound && !message.isCopy && hasContent(message));
}

export function presentContext({ messages }: Transcript): PresentContext {
  const live = messages.filter(({ isRewound }) => !isRewound);
  const start = live.findLastIndex(({ compaction }) => compaction);
  return {
    messages: live.slice(start + 1).filter((message) => hasContent(message) || message.thinking),
    compaction: live[start],
    model: messages.findLast(({ usage }) => usage)?.usage?.model,
  };
}
