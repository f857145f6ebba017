import type { Runtime } from '../config/runtime.ts';
import { saveMemory } from './save-memory.ts';
import type { Memory } from './store.ts';

const REQUEST = /^\s*(?:please,? )?remember(?: that\b|:)[\s:,]*/i;
/** A longer prompt goes on to other things. */
const MAX_FACT_CHARS = 2000;

/** Saves the first paragraph of a prompt that starts with "remember that". "Remember that bug?" is no such request. */
export function saveIfAsked(runtime: Runtime, prompt: string): Memory | undefined {
  if (!REQUEST.test(prompt)) return undefined;
  const [paragraph = ''] = prompt.replace(REQUEST, '').split(/\r?\n\s*\n/, 1);
  if (paragraph.length > MAX_FACT_CHARS || /[?？](?:\s|$)/.test(paragraph)) return undefined;
  const content = paragraph.trim();
  return /[\p{L}\p{N}]/u.test(content) ? saveMemory(runtime, { content }).memory : undefined;
}
