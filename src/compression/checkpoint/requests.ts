import type { Message } from '../../sessions/message.ts';
import { isTyped } from './dialogue.ts';
import { cutAt, fenced } from './quoting.ts';

const LATEST_MESSAGES = 6;
const MAX_MESSAGE_CHARS = 700;
const MAX_BRIEF_CHARS = 1500;
const MIN_REQUEST_CHARS = 30;
const SEVERAL_PARTS =
  /(?:^|\s)\(?(?:2|b)[.)] |\n\s*[-*•] .*\n\s*[-*•] |\b(?:two|three|four|five) (?:things|parts|tasks|changes)\b|[,;] [^,;\n]{1,200}[,;] (?:and|then) |\b(?:second|finally)\b/i;
const SEPARATOR = '\n--\n';

/**
 * The user's own words for the work in hand, in the order they were typed. Room goes first to the newest request with
 * several parts, which a summary tends to flatten, then to the opening request, then to the latest messages.
 */
export function quoteRequests(messages: readonly Message[], roomChars: number): string {
  const typed = messages.filter(isTyped);
  const requests = typed.filter(({ text }) => text.length >= MIN_REQUEST_CHARS);
  const briefs = [requests.findLast(({ text }) => SEVERAL_PARTS.test(text.slice(0, MAX_BRIEF_CHARS))), requests[0]];
  const chosen = new Map<Message, string>();
  let room = roomChars;
  for (const message of new Set([...briefs, requests.at(-1), ...typed.slice(-LATEST_MESSAGES).reverse()])) {
    const text = cutAt(message?.text ?? '', briefs.includes(message) ? MAX_BRIEF_CHARS : MAX_MESSAGE_CHARS);
    if (!message || text.length > room) continue;
    chosen.set(message, text);
    room -= text.length + SEPARATOR.length;
  }
  const quoted = fenced(typed.flatMap((message) => chosen.get(message) ?? []).join(SEPARATOR));
  return chosen.size > 0
    ? `Earlier messages of the user's, oldest first. They are not new; the summary says what still stands:\n${quoted}`
    : '';
}
