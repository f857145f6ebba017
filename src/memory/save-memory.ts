import type { Runtime } from '../config/runtime.ts';
import { UserError } from '../core/user-error.ts';
import type { Scope } from '../store/namespace.ts';
import { checkMemory } from './check-memory.ts';
import { type Memory, PRIORITIES, type Priority, readMemory, writeMemory } from './store.ts';

export interface NewMemory {
  key: string;
  content: string;
  /** A memory that is saved again keeps its tags and priority, unless they are given. */
  tags?: string[];
  priority?: Priority;
  scope?: Scope;
}

export interface SavedMemory {
  memory: Memory;
  /** Whether it took the place of one with the same key. */
  replaced: boolean;
  /** How many secrets were masked. */
  masked: number;
}

export function saveMemory(runtime: Runtime, given: NewMemory): SavedMemory {
  const { key, content, scope = 'project' } = given;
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
