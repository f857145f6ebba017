import { listSummaries } from '../compression/summaries/summaries.ts';
import type { Runtime } from '../config/runtime.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { listSkills, withFolderNote } from '../skills/store.ts';
import { type Memory, type Priority, packedMemoriesIn, visibleMemories } from './store.ts';

/** A memory, a skill or a summary, as the ranker and the bundle see it. */
export interface Item {
  kind: 'memory' | 'skill' | 'summary' | 'checkpoint';
  name: string;
  /** The few words that say what it is about. A match here counts most. */
  labels: string[];
  /** The rest of what a prompt is matched against. */
  matched: string;
  text: string;
  priority: Priority;
  updatedAt: number;
}

export function memoryItem({ key, tags, content, priority, updatedAt }: Memory): Item {
  const labels = [key, ...tags];
  return { kind: 'memory', name: key, labels, matched: content.normalize(), text: content, priority, updatedAt };
}

/** Differs once the text does, so that a changed memory reaches a context that has its old form. */
export function injectionKeyOf({ kind, name, text }: Item): string {
  return `${kind}:${fingerprint(`${name}\n${text}`)}`;
}

export function memoryItems(runtime: Runtime): Item[] {
  return runtime.settings['context.includeMemories'] ? visibleMemories(runtime, packedMemoriesIn).map(memoryItem) : [];
}

/** A template is full of general instructions, so a skill is matched by what it says it is for. */
function skillItems(runtime: Runtime): Item[] {
  return listSkills(runtime).map(({ name, description, body, folder, updatedAt }) => {
    const text = withFolderNote(runtime, { folder }, body);
    return { kind: 'skill', name, labels: [name], matched: description || body, text, priority: 'normal', updatedAt };
  });
}

/** Newest first. */
export function summaryItems(runtime: Runtime): Item[] {
  if (!runtime.settings['context.includeSummaries']) return [];
  return listSummaries(runtime).map(({ id, title, text, at }) => {
    const body = text.replace(/^\[COMPRESSED SUMMARY.*\n+/, '');
    return { kind: 'summary', name: id, labels: [title], matched: body, text: body, priority: 'normal', updatedAt: at };
  });
}

/** The project's memories and skills, as far as the settings offer them. */
export function savedItems(runtime: Runtime): Item[] {
  return memoryItems(runtime).concat(runtime.settings['context.includeSkills'] ? skillItems(runtime) : []);
}
