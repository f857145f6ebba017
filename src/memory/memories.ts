import { closest, distance } from 'fastest-levenshtein';
import type { Runtime } from '../config/runtime.ts';
import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import { matcherOf } from '../search/matcher.ts';
import { passagesOf } from '../search/passages.ts';
import { termsOf } from '../search/terms.ts';
import { outerRuntime, type Scope } from '../store/namespace.ts';
import { type Memory, memoryShelf, PRIORITIES, visibleMemories } from './store.ts';

const MAX_TYPO_EDITS = 2;

/** Without a scope: the project's memory of this key, else the user-wide one. */
export function getMemory(runtime: Runtime, key: string, scope?: Scope): Memory | undefined {
  const inScope = memoryShelf(runtime, scope ?? 'project').read(key.trim());
  if (inScope || scope) return inScope;
  const outer = outerRuntime(runtime);
  return outer ? getMemory(outer, key) : getMemory(runtime, key, 'user');
}

/** Says whether there was such a memory. */
export function deleteMemory(runtime: Runtime, key: string, scope: Scope = 'project'): boolean {
  return [runtime, outerRuntime(runtime)].some((each) => each && memoryShelf(each, scope).remove(key.trim()));
}

/** The refusal for a key that is not in the scope asked for, with the likeliest way out. */
export function noSuchMemory(runtime: Runtime, key: string): UserError {
  const visible = visibleMemories(runtime);
  const elsewhere = visible.find((memory) => memory.key === key);
  if (elsewhere?.scope === 'user') return new UserError(`Memory ${key} is user-wide. Add --user.`);
  if (elsewhere) return new UserError(`Memory ${key} belongs to this project. Leave out --user.`);
  const shown = clipped(key, 60);
  const keys = visible.map((memory) => memory.key);
  const nearest = closest(shown, keys);
  const isTypo = visible.length > 0 && distance(shown.toLowerCase(), nearest.toLowerCase()) <= MAX_TYPO_EDITS;
  return new UserError(
    `There is no memory "${shown}". ${isTypo ? `Did you mean ${nearest}?` : 'See `spillway memory list`.'}`,
  );
}

function matching(query: string): (memory: Memory) => boolean {
  const matchers = termsOf(query)
    .filter(({ words }) => words.length === 1)
    .map(matcherOf);
  return ({ key, tags, content }) => {
    const passages = passagesOf([key, ...tags, content]);
    if (passages.text.toLowerCase().includes(query.normalize().toLowerCase())) return true;
    return matchers.length > 0 && matchers.every((matcher) => matcher(passages).size > 0);
  };
}

/** Critical first, then the latest. `query` keeps those with that text, or all its words, in key, tags or content. */
export function listMemories(runtime: Runtime, { query, scope }: { query?: string; scope?: Scope } = {}): Memory[] {
  const memories = scope ? memoryShelf(runtime, scope).list() : visibleMemories(runtime);
  return (query ? memories.filter(matching(query)) : memories).sort(
    (a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) || b.updatedAt - a.updatedAt,
  );
}
