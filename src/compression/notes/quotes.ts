import { cutAt, safeCut } from '../../core/lines.ts';
import { fenced } from '../../core/markdown.ts';
import type { Message } from '../../sessions/message.ts';
import { proseLines } from './prose.ts';
import type { UserMessage } from './user-messages.ts';

/** The room for notes, where the host sets no smaller one. */
export const NOTES_CHARS = 32_000;
const MIN_LEFT_OUT_CHARS = 500;
/** People type their question on the line where a paste begins or ends. */
const PASTE_END_CHARS = 250;
const FRAME_CHARS = 300;

export interface Quotes {
  text: string;
  /** The user's messages that it holds. They are always the newest, with none missing. */
  messages: UserMessage[];
}

/** As many of the last items as fit, in order. */
function newestWithin(items: readonly string[], roomChars: number): string[] {
  let room = roomChars;
  return items.slice(
    items.findLastIndex((item) => {
      room -= item.length + 1;
      return room < 0;
    }) + 1,
  );
}

function withoutMiddle(text: string, endChars: number): string {
  const leftOut = text.length - 2 * endChars;
  if (leftOut < MIN_LEFT_OUT_CHARS) return text;
  return `${cutAt(text, endChars)}\n[… ${leftOut} characters]\n${text.slice(safeCut(text, text.length - endChars))}`;
}

/** Every line that was written stays. Only a long paste loses its middle. */
function withShortPastes(message: string): string {
  if (message.length < MIN_LEFT_OUT_CHARS) return message;
  const runs: string[][] = [[]];
  for (const { text, isProse } of proseLines(message)) {
    if (isProse) runs.push([text], []);
    else runs.at(-1)?.push(text);
  }
  return runs
    .flatMap((run, at) => (at % 2 === 0 && run.length > 0 ? withoutMiddle(run.join('\n'), PASTE_END_CHARS) : run))
    .join('\n');
}

/**
 * The user's newest messages, with no gap. No wording tells whether a later message ended a rule, so a message is only
 * ever quoted together with all that came after it.
 */
export function quoteUser(
  said: readonly UserMessage[],
  roomChars: number,
  title: string = "The user's own words",
): Quotes {
  const all = said.map(({ number, note, text }) => `[${number}${note ? `, ${note}` : ''}] ${withShortPastes(text)}`);
  const kept = newestWithin(all, roomChars - FRAME_CHARS);
  const missing = all.length - kept.length;
  // Where the newest alone is too long, its last lines still hold whatever it asks for now.
  const ending = kept.length === 0 ? newestWithin(all.at(-1)?.split('\n') ?? [], roomChars - FRAME_CHARS) : [];
  const shown = ending.length > 0 ? [`[${said.length}, its end]`, ...ending] : kept;
  const lead = `${title} so far, oldest first. They are not new requests: much is done already, and a later message overrides an earlier one. Notes in [brackets] are ours.${missing > 0 ? ` The first ${missing} did not fit.` : ''}`;
  return { text: shown.length > 0 ? `${lead}\n${fenced(shown.join('\n'))}` : '', messages: said.slice(missing) };
}

/** What the agent said at the end of each turn, and all through the last one. */
export function quoteAgent(
  messages: readonly Message[],
  said: readonly UserMessage[],
  roomChars: number,
  mask: (text: string) => string,
): string {
  const replies = messages.flatMap(({ role, text, calls }, row) => {
    const answered = said.findLast((message) => message.row < row)?.number ?? 0;
    const isTold = role === 'assistant' && text !== '' && (calls.length === 0 || answered === said.length);
    return isTold ? `[after message ${answered}] ${withoutMiddle(mask(text), roomChars / 4)}` : [];
  });
  const kept = newestWithin(replies, roomChars - FRAME_CHARS);
  return kept.length > 0 ? `Your own latest replies, oldest first:\n${fenced(kept.join('\n\n'))}` : '';
}
