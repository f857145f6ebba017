import type { Settings } from '../config/schema.ts';
import { DAY_MS } from '../core/time.ts';
import type { Message } from '../sessions/message.ts';
import type { Listing } from '../sessions/reader.ts';
import { noteToolUse } from './defer-tools.ts';
import type { ToolHistory } from './tool-history.ts';

/** A skill or an agent has this long, with its whole description, to be used. */
const TRIAL_DAYS = 14;
/** It tells the model that there is more. */
const GAP = ' […]';
const MIN_GAIN_CHARS = 40;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|incl))[.!?]["')]?(?=\s)|[。！？]/;

/** `isOwn` marks one that the project itself defines. */
export type Listed = Pick<Listing, 'kind' | 'name'> & { isOwn?: boolean };

export const keyOf = ({ kind, name }: Listed): string => `${kind} ${name}`;

/** The first sentence, or the whole description where that is little shorter. */
export function briefly(description: string): string {
  const end = SENTENCE_END.exec(description);
  const brief = end ? description.slice(0, end.index + end[0].length) + GAP : description;
  return description.length - brief.length >= MIN_GAIN_CHARS ? brief : description;
}

/** Ask when a context is opened, and keep the answer for its life: a changed listing rewrites the whole cache. */
export function isListedBriefly(
  listed: Listed,
  { listedSince, lastUsedAt }: ToolHistory,
  now: number,
  settings: Pick<Settings, 'promptCache.briefListings'>,
): boolean {
  // A plugin's skill may be called without the plugin's name.
  const names = [listed.name, listed.name.replace(/^.*:/, '')];
  const isUsed = names.some((name) => keyOf({ ...listed, name }) in lastUsedAt);
  const isOld = now - (listedSince[keyOf(listed)] ?? now) >= TRIAL_DAYS * DAY_MS;
  return settings['promptCache.briefListings'] && isOld && !isUsed && !listed.isOwn;
}

export function noteListed(history: ToolHistory, listings: readonly Listed[], at: number): ToolHistory {
  const listedSince = { ...history.listedSince };
  for (const key of listings.filter(({ kind }) => kind === 'skill' || kind === 'agent').map(keyOf))
    listedSince[key] = Math.min(listedSince[key] ?? at, at);
  return { ...history, listedSince };
}

/** Notes what a conversation used: the skills, agents and `tools` that the model called, and the commands that the user typed. */
export function noteUsesIn(history: ToolHistory, messages: readonly Message[], tools: object = {}): ToolHistory {
  let noted = history;
  for (const { calls, typed = [], at = 0 } of messages) {
    for (const { name } of calls) if (Object.hasOwn(tools, name)) noted = noteToolUse(noted, name, at);
    for (const { kind, target: name } of calls)
      if (name && (kind === 'skill' || kind === 'agent')) noted = noteToolUse(noted, keyOf({ kind, name }), at);
    for (const { source, about } of typed)
      if (about && source === 'command') noted = noteToolUse(noted, keyOf({ kind: 'skill', name: about.slice(1) }), at);
  }
  return noted;
}
