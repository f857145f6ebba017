import type { Runtime } from '../config/runtime.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { UserError } from '../core/user-error.ts';
import { maskSecrets } from '../rules/secrets.ts';
import { termsOf } from '../search/terms.ts';
import type { Scope } from '../store/namespace.ts';
import { checkMemory } from './check-memory.ts';
import { type Memory, PRIORITIES, type Priority, readMemory, writeMemory } from './store.ts';

const KEY_WORDS = 4;
const MAX_KEY_CHARS = 60;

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
  const words = termsOf(content.slice(0, 10 * MAX_KEY_CHARS)).flatMap(({ words }) => (words.length === 1 ? words : []));
  const name = words.slice(0, KEY_WORDS).join('-').slice(0, MAX_KEY_CHARS) || 'note';
  const namesake = readMemory(runtime, scope, name);
  return namesake && namesake.content !== content ? `${name}-${fingerprint(content).slice(0, 6)}` : name;
}

export function saveMemory(runtime: Runtime, given: NewMemory): SavedMemory {
  const { content, scope = 'project', key = keyFrom(runtime, scope, content) } = given;
  const before = readMemory(runtime, scope, key.trim());
  const { tags = before?.tags ?? [], priority = before?.priority ?? 'normal' } = given;
  if (!PRIORITIES.includes(priority)) {
    throw new UserError(`The priority must be one of ${PRIORITIES.join(', ')}, not "${priority}".`);
  }
  const updatedAt = runtime.now();
  const createdAt = before?.createdAt ?? updatedAt;
  const { memory, masked } = checkMemory({ key, content, tags, priority, scope, createdAt, updatedAt }, runtime);
  writeMemory(runtime, memory);
  return { memory, replaced: before !== undefined, masked };
}
