import type { Message } from '../../sessions/message.ts';
import { cutAt, markdownLines } from './quoting.ts';

const MAX_LIST_CHARS = 2000;
const ITEM = /^ {0,3}(?:\*\*)?(\d{1,2})[.)](?:\*\*)?\s/;
const BULLET = /^\s*[-*•] /;
const HEADING = /^#{1,6} /;
const QUESTION = /[?？](?![\w.=?])/;
const RECOMMENDATION = /\b(?:recommend\w*|recs?|I (?:would )?suggest|I(?:['’]d| would) (?:go|pick|choose|suggest))\b/i;
const CHOOSING = /\b(?:which|choose|pick|prefer|options?)\b/i;

export const QUESTION_TOOL = 'AskUserQuestion';

/** What one reply asks the user to decide. */
export interface AskingList {
  text: string;
  /** The options of a question tool, any of which answers it. */
  labels: string[];
}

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
  const [hasQuestion, recommends] = [QUESTION.test(text), RECOMMENDATION.test(text)];
  if (items === 1) return hasQuestion && recommends ? text : undefined;
  const asksForPick = (line: string): boolean => QUESTION.test(line) && CHOOSING.test(line);
  const closing = asksForPick(after) || RECOMMENDATION.test(after) ? `\n\n${after}` : '';
  if (asksForPick(before)) return `${before}\n${text}${closing}`;
  return hasQuestion || recommends || asksForPick(after) ? text + closing : undefined;
}

interface Question {
  question?: unknown;
  options?: { label?: unknown }[];
}

function toolQuestions({ calls }: Pick<Message, 'calls'>): AskingList[] {
  const call = calls.findLast(({ name }) => name === QUESTION_TOOL);
  const questions: (Question | null)[] = Array.isArray(call?.input.questions) ? call.input.questions : [];
  return questions.map((asked) => {
    const labels = Array.isArray(asked?.options) ? asked.options.map((option) => String(option?.label)) : [];
    return { text: `${asked?.question} (${labels.join(' / ')})`, labels };
  });
}

/** The last numbered list of a reply that asks something, and the questions that it put through the question tool. */
export function askingListIn(reply: Pick<Message, 'text' | 'calls'>): AskingList | undefined {
  const listed = numberedLists(reply.text).map(asAsked).findLast(Boolean);
  const questions = toolQuestions(reply);
  const text = [listed, ...questions.map((question) => question.text)].filter(Boolean).join('\n');
  return text ? { text: cutAt(text, MAX_LIST_CHARS), labels: questions.flatMap(({ labels }) => labels) } : undefined;
}
