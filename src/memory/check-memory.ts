import type { Runtime } from '../config/runtime.ts';
import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import { maskSecrets } from '../rules/secrets.ts';
import type { Memory } from './store.ts';

export const MAX_MEMORY_CHARS = 200_000;
const MAX_KEY_CHARS = 128;
const MAX_TAGS = 32;
const MAX_TAG_CHARS = 64;

/** Keys and tags are printed in frames and tables, so they stay on one line; and masking would change them. */
function checkedLabel(kind: string, given: string, maxChars: number, runtime: Runtime): string {
  const label = given.normalize().trim();
  if (maskSecrets(label, runtime).count > 0) throw new UserError(`That ${kind} looks like a secret. Choose another.`);
  if (label !== '' && label.length <= maxChars && !/[\p{Cc}\p{Zl}\p{Zp}]/u.test(label)) return label;
  throw new UserError(`A ${kind} must be 1 to ${maxChars} characters on one line, not "${clipped(given, 60)}".`);
}

function checkedContent(key: string, given: string): string {
  const content = given.replaceAll('\r\n', '\n').trimEnd();
  if (content === '') throw new UserError(`Memory ${key} has no content, so it was not saved.`);
  if (content.includes('\0')) throw new UserError(`Memory ${key} is not UTF-8 text. Save it with the UTF-8 encoding.`);
  if (content.length <= MAX_MEMORY_CHARS) return content;
  throw new UserError(`Memory ${key} has ${content.length} characters, over the limit of ${MAX_MEMORY_CHARS}.`);
}

/** The memory as it may be stored, and how many secrets were masked in it. */
export function checkMemory(given: Memory, runtime: Runtime): { memory: Memory; masked: number } {
  const key = checkedLabel('key', given.key, MAX_KEY_CHARS, runtime);
  const tags = [...new Set(given.tags.map((tag) => checkedLabel('tag', tag, MAX_TAG_CHARS, runtime)))];
  if (tags.length > MAX_TAGS)
    throw new UserError(`Memory ${key} has ${tags.length} tags, over the limit of ${MAX_TAGS}.`);
  const { text: content, count: masked } = maskSecrets(checkedContent(key, given.content), runtime);
  return { memory: { ...given, key, tags, content }, masked };
}
