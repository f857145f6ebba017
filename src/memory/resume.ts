import { checkpointPaths, readCheckpoint } from '../compression/checkpoint/store.ts';
import type { Runtime } from '../config/runtime.ts';
import { paragraphs } from '../core/markdown.ts';
import { phrasing } from '../rules/wording.ts';
import { despiteFaults } from '../store/faults.ts';
import type { Item } from './items.ts';
import type { RankedItem } from './rank-items.ts';

/** A longer prompt that mentions the last session says itself what to do next. */
const MAX_PROMPT_CHARS = 400;

/** For "where did we leave off?": the plan of the project's latest checkpoint that names a next action. */
export function planToResume(runtime: Runtime, prompt: string): RankedItem[] {
  const paths = prompt.length <= MAX_PROMPT_CHARS ? checkpointPaths(runtime) : [];
  for (const path of paths.length > 0 && phrasing(prompt).has('resume') ? paths : []) {
    const checkpoint = despiteFaults(runtime.home, 'checkpoint', () => readCheckpoint(path));
    if (!checkpoint?.header.next) continue;
    const { id, header, sections } = checkpoint;
    const isAlone = !sections.plan?.includes('\n');
    const text = paragraphs(!isAlone && `Next action: ${header.next}`, sections.plan);
    const updatedAt = Date.parse(header.time ?? '') || runtime.now();
    const item: Item = { kind: 'checkpoint', name: id, labels: [], matched: '', text, priority: 'normal', updatedAt };
    return [{ item, offset: 0 }];
  }
  return [];
}
