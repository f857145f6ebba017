import { estimateTokens } from '../../core/token-estimate.ts';
import type { Message } from '../../sessions/message.ts';
import { toolUsesOf } from '../tool-uses.ts';
import { chooseNotes } from './choose-notes.ts';
import { dialogueNotes } from './dialogue-notes.ts';
import { errorNotes } from './error-notes.ts';
import { fileNotes } from './file-notes.ts';
import { type Mask, type Note, SECTIONS } from './note.ts';
import { progressNotes } from './progress-notes.ts';

const HEADINGS_TOKENS = 20;

interface ExtractLimits {
  maxTokens: number;
  /** How many of the latest messages to keep as they were, and the most of the summary that they may take. */
  keep: number;
  keepShare: number;
}

/** The host's own summary repeats the messages before it, so it counts only where those are gone. */
function prepared(messages: readonly Message[], mask: Mask): Message[] {
  return messages.map((message, position) => {
    if (!message.isSummary) return { ...message, text: message.text && mask(message.text) };
    return { ...message, role: 'assistant', text: position === 0 ? mask(message.text) : '' };
  });
}

/** An unbroken run of the latest messages, by position, so that nothing in the summary is later than they are. */
function latestMessages(
  messages: readonly Message[],
  { keep, keepShare, maxTokens }: ExtractLimits,
): Map<number, string> {
  const kept: [number, string][] = [];
  let room = maxTokens * keepShare;
  for (const [position, { role, text }] of [...messages.entries()].reverse()) {
    if (text === '') continue;
    const shown = `${role === 'user' ? 'User' : 'Agent'}: ${text}`;
    room -= estimateTokens(shown) + 1;
    if (room < 0 || kept.length === keep) break;
    kept.unshift([position, shown]);
  }
  return new Map(kept);
}

function bulletsOf(notes: readonly Note[]): string[] {
  const bullets: string[] = [];
  notes.forEach(({ position, speaker, sentence = 0, text }, at) => {
    const before = notes[at - 1];
    const continues = speaker !== undefined && before?.speaker === speaker && before.position === position;
    const stop = /[.!?:…。]$/.test(before?.text ?? '') ? ' ' : '; ';
    const joint = before?.sentence === sentence - 1 ? stop : ' […] ';
    bullets.push(continues ? `${bullets.pop()}${joint}${text}` : `- ${speaker ? `${speaker}: ` : ''}${text}`);
  });
  return bullets;
}

function part(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${heading}:\n${lines.join('\n')}`] : [];
}

/** Summarises a conversation in its own words. The same messages always give the same text. */
export function extract(conversation: readonly Message[], limits: ExtractLimits, mask: Mask): string {
  const messages = prepared(conversation, mask);
  const latest = latestMessages(messages, limits);
  const ending = part('Latest messages', [...latest.values()]);
  const uses = toolUsesOf(messages);
  const notes = [
    ...dialogueNotes(messages).filter((note) => !latest.has(note.position)),
    ...errorNotes(uses, mask),
    ...fileNotes(messages, uses),
    ...progressNotes(messages, uses, mask),
  ].sort((a, b) => a.position - b.position);
  const chosen = chooseNotes(notes, limits.maxTokens - estimateTokens(ending.join('')) - HEADINGS_TOKENS);
  const parts = Object.entries(SECTIONS).flatMap(([section, heading]) =>
    part(heading, bulletsOf(chosen.filter((note) => note.section === section))),
  );
  return [...parts, ...ending].join('\n\n');
}
