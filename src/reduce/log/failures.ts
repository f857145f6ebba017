import { groupedBy } from '../../core/lists.ts';
import { causeStated, EXPLANATION_MARK } from '../alarm.ts';
import { indentOf, isBlank, isPlain, type Line, windowOf } from '../line.ts';
import { gistOf, templateOf } from '../template.ts';
import { type Block, isTimestamped } from './blocks.ts';

/** A place in a file, at the start of a message. */
const PLACE = /^[\s[\]A-Z]{0,12}?(?:[^\s:]{1,300}(?::\[?\d+(?:[:,]\d+)?\]?|\(\d+(?:,\d+)?\))|\d+:\d+)[: -]+/;
const QUOTED_SOURCE = /^\s{0,24}(?:> |Failure\/Error: )/;
const QUOTED = /[`'‘"][^`'’"]{0,80}[`'’"]/g;
const PLAIN_WORD = /(?<=\s)[A-Za-z]{2,30}(?=[\s:,]|$)/g;
/** Further into a message come the names of things, which vary and are not always quoted. */
const OPENING_WORDS = 8;
const MAX_MESSAGE_LINES = 12;
const MAX_PLAIN_LINES = 4;

/** One failure, which an output may report more than once: as it happens, in detail, and in a closing list. */
export interface Failure {
  reports: Block[];
  /** The report that says most. */
  fullest: Block;
  /** The lines of that report that say why. None, when the output only names it. */
  message: Line[];
}

/** A number shared by messages that differ only in where they point and what they quote. */
export function messageKindOf(line: Line): number {
  const message = windowOf(line.text).replace(QUOTED, '0');
  if (isTimestamped(line)) return templateOf(message.match(PLAIN_WORD)?.slice(0, 5).join(' ') ?? '');
  return templateOf(message.trim().split(/\s+/, OPENING_WORDS).join(' '));
}

/** What a message says, wherever and whenever it was said. */
export function sayingOf(text: string): string {
  return gistOf(text.replace(PLACE, ''));
}

/** Whether a block's first line says why, or only names what failed and leaves the reason to an error beneath it. */
function opensWithCause({ header: { role, text }, body }: Block): boolean {
  if (role !== 'failure' || PLACE.test(text)) return true;
  return causeStated(windowOf(text)) !== undefined && !body.some((line) => line.role === 'error');
}

/** The rest of a diagnostic that was wrapped at the margin, which lies between its first line and its quoted source. */
function wrappedIn({ header, body }: Block): Line[] {
  const end = body.slice(0, MAX_PLAIN_LINES).findIndex((line) => isBlank(line) || indentOf(line) > 0);
  const rest = body.slice(0, Math.max(0, end));
  return PLACE.test(header.text) && rest.every(isPlain) ? rest : [];
}

function messageOf(block: Block): Line[] {
  const { header, body, leadIn } = block;
  const marked = body.filter(({ text }) => EXPLANATION_MARK.test(text));
  if (marked.length > 0) return marked.slice(0, MAX_MESSAGE_LINES);
  const message = opensWithCause(block) ? [header, ...wrappedIn(block)] : [];
  const isProse = (line: Line): boolean => isPlain(line) && !isBlank(line);
  let following = 0;
  for (const line of body) {
    const isStated = (line.role === 'error' || line.role === 'detail') && !QUOTED_SOURCE.test(line.text);
    // A message may run on over a few lines, until a stack or quoted code begins.
    following = isStated ? MAX_PLAIN_LINES : line.role && !isProse(line) ? 0 : following - 1;
    if (isStated || (following > 0 && isProse(line) && indentOf(line) > 0)) message.push(line);
    if (message.length >= MAX_MESSAGE_LINES) break;
  }
  if (message.length > 0) return message;
  const isBeneath = (line: Line): boolean => isProse(line) && indentOf(line) > indentOf(header);
  // A runner that streams its output prints a test's message before its verdict.
  const above = leadIn.filter((line, at) => isBeneath(line) && line.number === header.number - at - 1).reverse();
  const below = body.filter(isBeneath);
  return (below.length > 0 ? below : above).slice(0, MAX_PLAIN_LINES);
}

/** The nth report of a name by one pattern is the same failure as its nth report by another. */
export function failuresIn(blocks: readonly Block[]): Failure[] {
  const turns = new Map<string, number>();
  const identityOf = (block: Block): string | Block => {
    const { capture } = block.header;
    if (!capture) return block;
    const key = `${capture.name}\n${capture.origin}`;
    turns.set(key, (turns.get(key) ?? 0) + 1);
    return `${turns.get(key)} ${capture.name}`;
  };
  return [...groupedBy(blocks, identityOf).values()].map((reports) => {
    const weight = ({ body }: Block): number => body.filter(({ role }) => role).length + body.length / 1000;
    const fullest = reports.reduce((best, report) => (weight(report) > weight(best) ? report : best));
    return { reports, fullest, message: messageOf(fullest) };
  });
}
