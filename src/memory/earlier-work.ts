import { lineageOf } from '../artifacts/lineage.ts';
import { checkpointIfWhole, checkpointPaths } from '../compression/checkpoint/store.ts';
import { readSession } from '../compression/dialogue.ts';
import { hasSummaries } from '../compression/summaries/summaries.ts';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { paragraphs } from '../core/markdown.ts';
import { phrasing } from '../rules/wording.ts';
import type { SessionRuntime } from '../sessions/reader.ts';
import { isFirstInSession } from '../store/once.ts';
import { type Item, summaryItems } from './items.ts';
import { type RankedItem, rankItems } from './rank-items.ts';

// Another session's work is given only to a prompt that asks for it.

/** A longer prompt says itself what to do next. */
const MAX_RESUME_CHARS = 400;
/** The start of a long prompt is what was typed, and the rest is mostly pasted. */
const TYPED_CHARS = 2000;
const TRANSCRIPT_END_BYTES = 2_000_000;
/** A ticket or a pull request, as in `SHOP-12`, `#7360` or `/pull/7360`. */
const NUMBERED_WORK = /(?<=#|\/(?:pull|issues|merge_requests)\/|\b(?:PR|issue|ticket) )\d+\b|\b[A-Z]{2,}-\d+\b/g;

/** Notes that the session has a history of its own from here on, and says whether that is news. */
export const beginHistory = (home: string, session: string): boolean =>
  isFirstInSession(home, session, 'told', 'has-history');

function hasEarlierHistory(runtime: SessionRuntime, origin: Origin): boolean {
  if (lineageOf(runtime.home, origin.session).length > 1) return true;
  const messages = readSession(runtime, origin, TRANSCRIPT_END_BYTES)?.messages ?? [];
  return messages.some(({ role }) => role === 'assistant');
}

/** The plan of the project's latest checkpoint that names a next action. */
function latestPlan(runtime: Runtime): Item | undefined {
  for (const path of checkpointPaths(runtime)) {
    const checkpoint = checkpointIfWhole(runtime.home, path);
    if (!checkpoint?.header.next) continue;
    const { id, header, sections } = checkpoint;
    const isAlone = !sections.plan?.includes('\n');
    const text = paragraphs(!isAlone && `Next action: ${header.next}`, sections.plan);
    const updatedAt = Date.parse(header.time ?? '') || runtime.now();
    return { kind: 'checkpoint', name: id, labels: [], matched: '', text, priority: 'normal', updatedAt };
  }
  return undefined;
}

/** At most one summary, and for "where did we leave off?" a plan too. In a session with a history, that means this history. */
export function earlierWork(runtime: SessionRuntime, origin: Origin, prompt: string): RankedItem[] {
  const isFirstPrompt = beginHistory(runtime.home, origin.session);
  // A project with no earlier work is spared the compiling of the wording.
  if (!hasSummaries(runtime) && checkpointPaths(runtime).length === 0) return [];
  const { has } = phrasing(prompt.slice(0, TYPED_CHARS));
  const resumes = has('lastSession') || (has('resume') && isFirstPrompt && !hasEarlierHistory(runtime, origin));
  if (!resumes && (has('resume') || !has('lookBack'))) return [];
  const numbers = prompt.slice(0, TYPED_CHARS).match(NUMBERED_WORK) ?? [];
  const isAboutThem = ({ text }: Item): boolean => numbers.every((each) => new RegExp(`\\b${each}\\b`).test(text));
  const candidates = summaryItems(runtime).filter((item) => item.name !== origin.session && isAboutThem(item));
  const [match] = rankItems(runtime, prompt, candidates, 'strict');
  if (match || !resumes || prompt.length > MAX_RESUME_CHARS) return match ? [match] : [];
  return [latestPlan(runtime), candidates[0]].flatMap((item) => (item && isAboutThem(item) ? { item, offset: 0 } : []));
}
