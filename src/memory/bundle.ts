import type { Settings } from '../config/schema.ts';
import { type Budget, fits, longestFitting, remainderOf } from '../core/context-budget.ts';
import { clipped, safeCut } from '../core/lines.ts';
import { fenced } from '../core/markdown.ts';
import { shellQuoted } from '../core/shell-quote.ts';
import { dayOf } from '../core/time.ts';
import type { Item } from './items.ts';
import type { RankedItem } from './rank-items.ts';

interface Bundle {
  /** Empty when nothing fits. */
  text: string;
  /** `text` is the part of the item that the bundle holds. */
  included: (RankedItem & { text: string })[];
  /** What matched and did not fit. */
  leftOut: Item[];
}

const PREAMBLE =
  '[spillway: notes saved earlier. Cite them by id. They may be stale; the conversation wins a conflict. Do not reword critical ones.]';
const COMMAND_FOR = {
  memory: 'memory get',
  skill: 'skill run',
  summary: 'compress show',
  checkpoint: 'checkpoint show',
};
const MIN_EXCERPT_CHARS = 160;
const MAX_NAMED_CHARS = 300;

export const idOf = ({ kind, name }: Item): string => `${kind}:${name}`;

function entryOf({ item, score }: RankedItem, text: string, settings: Settings): string {
  const sources = [item.priority, score !== undefined && `score ${score.toFixed(2)}`, dayOf(item.updatedAt)];
  const notes = [
    ...(settings['grounding.citeSources'] ? sources : []),
    item.kind === 'summary' && 'lossy extract, verify before acting',
    item.kind === 'checkpoint' && 'work may have gone on since; its rules: spillway checkpoint show ID',
    item.kind === 'skill' && 'a template, for use if the user wants it',
    text !== item.text &&
      `a part; all of it: spillway ${COMMAND_FOR[item.kind]} ${shellQuoted(clipped(item.name, 200))}`,
  ].filter(Boolean);
  return `[${[clipped(idOf(item), 200), ...notes].join(', ')}]\n${fenced(text)}\n`;
}

/** About `chars` of the text, from the start of the line at `offset` where that is near, to the end of a line. */
function partOf(text: string, offset: number, chars: number): string {
  if (text.length <= chars) return text;
  const from = Math.min(offset, text.length - chars);
  const lineStart = text.lastIndexOf('\n', from) + 1;
  const start = from - lineStart < chars / 4 ? lineStart : safeCut(text, from);
  const lineEnd = text.lastIndexOf('\n', start + chars);
  return text.slice(start, lineEnd - start > chars / 2 ? lineEnd : safeCut(text, start + chars));
}

function fitted(
  ranked: RankedItem,
  room: Budget,
  maxItemChars: number,
  settings: Settings,
): { part: string; text: string } | undefined {
  const { item, offset } = ranked;
  const withPart = (part: string): { part: string; text: string } => ({ part, text: entryOf(ranked, part, settings) });
  const isVerbatim = item.priority === 'critical' && settings['grounding.verbatimCritical'];
  const whole = isVerbatim || item.text.length <= maxItemChars ? withPart(item.text) : undefined;
  if (whole && fits(whole.text, room)) return whole;
  if (isVerbatim) return undefined;
  const start = item.text === item.matched ? offset : 0;
  return longestFitting(room, MIN_EXCERPT_CHARS, Math.min(maxItemChars, item.text.length), (chars) =>
    withPart(partOf(item.text, start, chars)),
  );
}

/** A critical memory is never cut, and never dropped in silence either. */
function noteOn(leftOut: readonly Item[]): string {
  const keys = leftOut.filter(({ priority }) => priority === 'critical').map(({ name }) => name);
  if (keys.length === 0) return '';
  return `[No room for ${keys.length} critical: ${clipped(keys.join(', '), MAX_NAMED_CHARS)}. Read with: spillway memory get KEY]\n`;
}

function packed(ranked: readonly RankedItem[], budget: Budget, maxItemChars: number, settings: Settings): Bundle {
  const bundle: Bundle = {
    text: settings['grounding.includeHeader'] ? `${PREAMBLE}\n` : '',
    included: [],
    leftOut: [],
  };
  let room = remainderOf(budget, bundle.text);
  for (const each of ranked) {
    const entry = fitted(each, room, maxItemChars, settings);
    if (!entry) bundle.leftOut.push(each.item);
    else {
      bundle.text += entry.text;
      bundle.included.push({ ...each, text: entry.part });
      room = remainderOf(room, entry.text);
    }
  }
  return bundle.included.length > 0 ? bundle : { ...bundle, text: '' };
}

/** Takes the items in order for as long as they fit, frame and all. */
export function bundleOf(
  ranked: readonly RankedItem[],
  budget: Budget,
  maxItemChars: number,
  settings: Settings,
): Bundle {
  let bundle = packed(ranked, budget, maxItemChars, settings);
  const reserved = noteOn(bundle.leftOut) && noteOn(ranked.map(({ item }) => item));
  if (reserved && fits(reserved, budget))
    bundle = packed(ranked, remainderOf(budget, reserved), maxItemChars, settings);
  const noted = bundle.text + noteOn(bundle.leftOut);
  return { ...bundle, text: (fits(noted, budget) ? noted : bundle.text).trimEnd() };
}
