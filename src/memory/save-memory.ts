import type { Runtime } from '../config/runtime.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import { maskSecrets } from '../rules/secrets.ts';
import { termsOf } from '../search/terms.ts';
import type { Scope } from '../store/namespace.ts';
import { type Memory, memoryShelf, PRIORITIES, type Priority } from './store.ts';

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

const KEY_WORDS = 4;
const MADE_KEY_CHARS = 60;

interface NewMemory {
  /** Without one, a key is made from the first words of the content. */
  key?: string;
  content: string;
  /** A memory that is saved again keeps its tags and priority, unless they are given. */
  tags?: string[];
  priority?: Priority;
  scope?: Scope;
}

interface SavedMemory {
  memory: Memory;
  /** Whether it took the place of one with the same key. */
  replaced: boolean;
  /** How many secrets were masked. */
  masked: number;
}

/** The same content gets the same key again, and other content never takes a key that is in use. */
function keyFrom(runtime: Runtime, scope: Scope, given: string): string {
  const content = maskSecrets(given.replaceAll('\r\n', '\n').trimEnd(), runtime).text;
  const words = termsOf(content.slice(0, 10 * MADE_KEY_CHARS)).flatMap(({ words }) =>
    words.length === 1 ? words : [],
  );
  const name = words.slice(0, KEY_WORDS).join('-').slice(0, MADE_KEY_CHARS) || 'note';
  const namesake = memoryShelf(runtime, scope).read(name);
  return namesake && namesake.content !== content ? `${name}-${fingerprint(content).slice(0, 6)}` : name;
}

export function saveMemory(runtime: Runtime, given: NewMemory): SavedMemory {
  const { content, scope = 'project', key = keyFrom(runtime, scope, content) } = given;
  const before = memoryShelf(runtime, scope).read(key.trim());
  const { tags = before?.tags ?? [], priority = before?.priority ?? 'normal' } = given;
  if (!PRIORITIES.includes(priority)) {
    throw new UserError(`The priority must be one of ${PRIORITIES.join(', ')}, not "${priority}".`);
  }
  const updatedAt = runtime.now();
  const createdAt = before?.createdAt ?? updatedAt;
  const { memory, masked } = checkMemory({ key, content, tags, priority, scope, createdAt, updatedAt }, runtime);
  memoryShelf(runtime, scope).write(memory.key, memory);
  return { memory, replaced: before !== undefined, masked };
}
