import type { Runtime } from '../config/runtime.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { maskSecrets } from '../rules/secrets.ts';
import { termsOf } from '../search/terms.ts';
import { saveMemory } from './save-memory.ts';
import { type Memory, readMemory } from './store.ts';

const REQUEST = /^\s*(?:please,? )?remember(?: that\b|:)[\s:,]*/i;
/** A longer prompt goes on to other things. */
const MAX_FACT_CHARS = 2000;
const KEY_WORDS = 4;
const MAX_KEY_CHARS = 60;

/** Saves the first paragraph of a prompt that starts with "remember that". "Remember that bug?" is no such request. */
export function saveIfAsked(runtime: Runtime, prompt: string): Memory | undefined {
  if (!REQUEST.test(prompt)) return undefined;
  const [paragraph = ''] = prompt.replace(REQUEST, '').split(/\r?\n\s*\n/, 1);
  if (paragraph.length > MAX_FACT_CHARS || /[?？](?:\s|$)/.test(paragraph)) return undefined;
  const content = maskSecrets(paragraph.trim(), runtime).text;
  const words = termsOf(content).flatMap(({ words }) => (words.length === 1 ? words : []));
  if (words.length === 0) return undefined;
  const name = words.slice(0, KEY_WORDS).join('-').slice(0, MAX_KEY_CHARS);
  const namesake = readMemory(runtime, 'project', name);
  const key = namesake && namesake.content !== content ? `${name}-${fingerprint(content).slice(0, 6)}` : name;
  return saveMemory(runtime, { key, content }).memory;
}
