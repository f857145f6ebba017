import type { Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import { total } from '../../core/lists.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import { isListedBriefly, noteListed } from '../../prompt-cache/brief-listings.ts';
import { newToolHistory, noteToolUse, toolsToDefer } from '../../prompt-cache/defer-tools.ts';
import type { Listing } from '../../sessions/reader.ts';
import type { RecordedThread } from './threads.ts';

/** What Spillway would have taken off the start of a thread's requests, in the model's tokens. */
export interface Trim {
  tools: Record<string, number>;
  listingTokens: number;
}

/** Of English prose, in `o200k_base` tokens. */
const CHARS_PER_TOKEN = 4.5;

/** In real sessions, prompts that matched a shortened description brought this share of the text back. */
const RECALLED_SHARE = 0.15;

const startOf = ({ steps }: RecordedThread): number => steps[0]?.startedAt ?? 0;

export function proseTokens(chars: number, { steps }: RecordedThread): number {
  return (chars / CHARS_PER_TOKEN) * tokenScale(steps.at(-1)?.usage.model);
}

/**
 * What Spillway would list briefly today, having read all of these transcripts. Asking as of each session's start would
 * take everything in the oldest one to be new, and credit a skill that was used the day after.
 */
export function briefListings(threads: readonly RecordedThread[], { now, settings }: Runtime): Set<Listing> {
  let history = newToolHistory();
  for (const thread of threads.filter(({ steps }) => steps.length > 0)) {
    history = noteListed(history, thread.listings, startOf(thread));
    for (const [key, at] of Object.entries(thread.lastUsedAt)) history = noteToolUse(history, key, at);
  }
  const brief = threads.flatMap(({ listings, reader, cwd }) =>
    listings
      .filter((each) => each.restChars && isListedBriefly(each, history, now(), settings))
      .filter((each) => !(cwd && reader.levers?.isOwn(each, cwd))),
  );
  return new Set(brief);
}

export function listingTokens(thread: RecordedThread, brief: ReadonlySet<Listing>): number {
  const chars = total(thread.listings, (each) => (brief.has(each) ? (each.restChars ?? 0) : 0));
  return (1 - RECALLED_SHARE) * proseTokens(chars, thread);
}

/** None where the transcript does not show that the host could load tools on demand. */
function deferrable({ listings, reader }: RecordedThread): [string, number][] {
  const listed = (kind: string): string[] => listings.filter((each) => each.kind === kind).map(({ name }) => name);
  const [deferred, loaded] = [listed('deferred-tool'), listed('tool')];
  return Object.entries(reader.levers?.deferrableTools ?? {}).filter(
    ([tool]) => deferred.length > 0 && !deferred.includes(tool) && (loaded.length === 0 || loaded.includes(tool)),
  );
}

/** Asks the policy for each session in the order of time, telling it only what the earlier ones showed. */
export function deferredTools(
  threads: readonly RecordedThread[],
  settings: Settings,
): Map<RecordedThread, Trim['tools']> {
  const deferred = new Map<RecordedThread, Trim['tools']>();
  let history = newToolHistory();
  for (const thread of threads.toSorted((a, b) => startOf(a) - startOf(b))) {
    const { reader, isSubagent, hostVersion = '' } = thread;
    if (isSubagent || !reader.levers) continue;
    const { deferrableTools } = reader.levers;
    const names = toolsToDefer(Object.keys(deferrableTools), history, { now: startOf(thread), hostVersion }, settings);
    deferred.set(thread, Object.fromEntries(deferrable(thread).filter(([name]) => names.includes(name))));
    for (const [key, at] of Object.entries(thread.lastUsedAt)) history = noteToolUse(history, key, at);
    history.missedOnHost = thread.missedOnHost ?? history.missedOnHost;
  }
  return deferred;
}
