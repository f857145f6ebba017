import { cutAt } from '../../core/lines.ts';
import { fenced, markdownLines } from '../../core/markdown.ts';
import { DAY_MS } from '../../core/time.ts';
import { phrasing } from '../../rules/wording.ts';
import type { Message } from '../../sessions/message.ts';
import type { UserMessage } from './user-messages.ts';

const MAX_LIST_CHARS = 2000;
const ITEM = /^ {0,3}(?:\*\*)?(\d{1,2})[.)](?:\*\*)?\s/;
const BULLET = /^\s*[-*•] /;
const HEADING = /^#{1,6} /;
const QUESTION = /[?？](?![\w.=?])/;
const MAX_REPLIES_HELD = 20;
const MAX_HELD_MS = 7 * DAY_MS;

interface NumberedList {
  lines: string[];
  items: number;
  lastNumber: number;
  /** The lines of prose just before and after it. */
  before: string;
  after: string;
}

const indentOf = (line: string): number => line.replaceAll('\t', '    ').search(/\S/);

function numberedLists(message: string): NumberedList[] {
  const lists: NumberedList[] = [];
  let open: NumberedList | undefined;
  let previous = '';
  let isAfterBlank = false;
  for (const { text, inCode } of markdownLines(message)) {
    if (text.trim() === '') {
      isAfterBlank = true;
      continue;
    }
    const [, digits] = (inCode ? undefined : ITEM.exec(text)) ?? [];
    const number = Number(digits);
    const isNested = open !== undefined && indentOf(text) > indentOf(open.lines[0] ?? '') + 1;
    const isItem = digits !== undefined && !isNested;
    if (isItem && (!open || (number <= open.lastNumber && open.lastNumber > 1))) {
      open = { lines: [], items: 0, lastNumber: number, before: previous, after: '' };
      lists.push(open);
    } else if (open && !isItem && !isNested && ((isAfterBlank && !BULLET.test(text)) || HEADING.test(text))) {
      open.after = inCode ? '' : text;
      open = undefined;
    }
    if (open && isAfterBlank && open.lines.length > 0) open.lines.push('');
    open?.lines.push(text);
    if (open && isItem) Object.assign(open, { items: open.items + 1, lastNumber: number });
    [previous, isAfterBlank] = [open || inCode ? '' : text, false];
  }
  return lists;
}

/** The list as it must be quoted, if it asks something. Plain options count when the line beside them asks for a pick. */
function asAsked({ lines, items, before, after }: NumberedList): string | undefined {
  const text = lines.join('\n');
  const [hasQuestion, recommends] = [QUESTION.test(text), phrasing(text).has('recommendation')];
  if (items === 1) return hasQuestion && recommends ? text : undefined;
  const asksForPick = (line: string): boolean => QUESTION.test(line) && phrasing(line).has('choice');
  const closing = asksForPick(after) || phrasing(after).has('recommendation') ? `\n\n${after}` : '';
  if (asksForPick(before)) return `${before}\n${text}${closing}`;
  return hasQuestion || recommends || asksForPick(after) ? text + closing : undefined;
}

/** The last numbered list of a reply that asks something. */
export function askingListIn(reply: string): string | undefined {
  const text = numberedLists(reply).map(asAsked).findLast(Boolean);
  return text && cutAt(text, MAX_LIST_CHARS);
}

/**
 * Quotes the newest such list while it is recent, so that "go with your recommendations" still points at something.
 * Whether it was answered is for the model to read from the user's words.
 */
export function pendingList(
  messages: readonly Message[],
  said: readonly UserMessage[],
  now: number,
  mask: (text: string) => string,
): string | undefined {
  const oldestRow = said.at(-MAX_REPLIES_HELD - 1)?.row ?? -1;
  const row = messages.findLastIndex(
    ({ role, text }, at) => at > oldestRow && role === 'assistant' && askingListIn(text),
  );
  const { text = '', at = now } = messages[row] ?? {};
  const list = askingListIn(mask(text));
  const isStale = now - at >= MAX_HELD_MS && messages.slice(row).some(({ isSummary }) => isSummary);
  if (!list || isStale) return undefined;
  const reply = said.find((message) => message.row > row);
  const standing = reply ? `Message ${reply.number} and later ones may answer it` : 'It has no answer yet';
  return `The last list that the agent put to the user. ${standing}:\n${fenced(list)}`;
}
