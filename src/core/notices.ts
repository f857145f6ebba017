import { counted } from './figures.ts';
import { clipped } from './lines.ts';

// A notice is one line for the user, and never reaches the model. Whatever it quotes goes through `clipped`.

const SIGNATURE = 'Spillway: ';
const MAX_CAUSE_CHARS = 400;
const MAX_NAME_CHARS = 50;
const MAX_NAMED = 5;

export function signed(notice: string): string {
  return SIGNATURE + notice;
}

/** For a host that names the speaker by itself. */
export function unsigned(notice: string): string {
  return notice.startsWith(SIGNATURE) ? notice.slice(SIGNATURE.length) : notice;
}

export function faultNotice(cause: string): string {
  return `Skipped a step after a fault (see \`spillway doctor\`): ${clipped(cause, MAX_CAUSE_CHARS)}`;
}

/** For settings that were set aside. */
export function warningNotice(first: string, others: number): string {
  return clipped(first, MAX_CAUSE_CHARS) + (others > 0 ? ` \`spillway doctor\` lists ${others} more.` : '');
}

/** Names what was given to the model unasked, if anything was. */
export function addedNotice(sources: readonly string[]): string | undefined {
  if (sources.length === 0) return undefined;
  const named = sources.slice(0, MAX_NAMED).map((source) => clipped(source, MAX_NAME_CHARS));
  const rest = sources.length > MAX_NAMED ? ` and ${counted(sources.length - MAX_NAMED, 'other')}` : '';
  return signed(`Gave the model ${named.join(', ')}${rest}.`);
}

/** `showCommand` is what the user types, ahead of the id, to see the whole result. */
export function shortenedNotice(subject: string, artifact: string, showCommand: string): string {
  return signed(`Shortened ${clipped(subject, MAX_NAME_CHARS)} for the model. All of it: ${showCommand} ${artifact}`);
}
