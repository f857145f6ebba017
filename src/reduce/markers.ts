import type { Line } from './line.ts';
import type { Tally } from './plan.ts';

const IMITATION =
  /(?:^|\r)[\s\p{Cf}]{0,40}\[(?:spillway|(?:items )?\d+-\d+[:\]]|\d+ (?:alike|of this kind)|line \d+ reads)|\[… \d+ chars\]/iu;

/** Text from the output that goes inside a marker cannot close it or start another line. */
function inert(text: string): string {
  return text
    .replaceAll('[', '(')
    .replaceAll(']', ')')
    .replace(/[\r\n]/g, ' ');
}

export function gapMarker(first: number, last: number, label = ''): string {
  return `[${first}-${last}${label && `: ${inert(label)}`}]`;
}

export function clipMarker(chars: number): string {
  return `[… ${chars} chars]`;
}

export function tallyMarker({ count, areSame }: Tally): string {
  return areSame ? `[${count} alike in all]` : `[${count} of this kind, not all the same]`;
}

export function remarkMarker(remark: string): string {
  return `[spillway: ${inert(remark)}]`;
}

/** What goes before a line of the output that could be taken for one of our markers; nothing for any other. */
export function quoteMarker({ number }: Line, shownParts: readonly string[]): string {
  return shownParts.some((part) => part.includes('[') && IMITATION.test(part)) ? `[line ${number} reads] ` : '';
}
