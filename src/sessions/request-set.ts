import { dayOf, MINUTE_MS } from '../core/time.ts';
import { promptTokens, type RequestUsage, totalTokens } from '../core/usage.ts';

/** Each request once, however many rows and transcripts log it. Nearly every key holds one request. */
export type RequestSet<Usage extends RequestUsage = RequestUsage> = Map<unknown, Usage[]>;

/** An id shorter than this is not random, and may be the one that a gateway gives to every reply. */
const MIN_UNIQUE_ID_CHARS = 16;
const LONGEST_REPLY_MS = 10 * MINUTE_MS;

const mayRepeat = ({ id = '' }: RequestUsage): boolean => id.length < MIN_UNIQUE_ID_CHARS;

/** Whether two rows of one agent that share a message id are parts of one reply. */
export function isSameReply(a: RequestUsage, b: RequestUsage): boolean {
  if (a.requestId && b.requestId) return a.requestId === b.requestId;
  if (a.requestId || b.requestId) return true;
  const isSameSize = promptTokens(a) === promptTokens(b);
  // A resumed session copies a reply with its time and its size.
  if (a.session !== b.session) return isSameSize && Math.abs(a.at - b.at) < (mayRepeat(a) ? 1 : LONGEST_REPLY_MS);
  return isSameSize || !mayRepeat(a);
}

/** A side question replays its parent's reply under a new request id. */
function isSameRequest(a: RequestUsage, b: RequestUsage): boolean {
  return isSameReply(a, b) || ((a.sidechain || b.sidechain) && Boolean(a.requestId && b.requestId));
}

/** A record from before the history kept these gives way to one that has them. */
const missingDetails = ({ regional, context, agent, branch }: RequestUsage): number =>
  Number(!regional) + Number(!context) + Number(!agent) + Number(!branch);

/** A reply is logged while it streams, so the row with the most tokens is the final one. */
function isBetterRecord(candidate: RequestUsage, held: RequestUsage): boolean {
  const parentLead = Number(held.sidechain) - Number(candidate.sidechain);
  const isReplay = Boolean(candidate.requestId && held.requestId) && candidate.requestId !== held.requestId;
  const lead =
    (isReplay && parentLead) ||
    totalTokens(candidate) - totalTokens(held) ||
    Number(candidate.fast) - Number(held.fast) ||
    parentLead ||
    missingDetails(held) - missingDetails(candidate) ||
    held.at - candidate.at;
  return lead > 0;
}

/** Requests that only their size tells apart are filed under it, so that finding one stays quick. */
const sizedKey = (usage: RequestUsage): string => `${usage.id} ${promptTokens(usage)}`;

/** The set's record of the request that a row is about. */
export function findRequest<Usage extends RequestUsage>(
  set: RequestSet<Usage>,
  usage: RequestUsage,
): Usage | undefined {
  const under = (key: unknown): Usage | undefined => set.get(key)?.findLast((other) => isSameRequest(other, usage));
  return under(usage.id) ?? (mayRepeat(usage) ? under(sizedKey(usage)) : undefined);
}

function keyOf(usage: RequestUsage): unknown {
  if (usage.id === undefined) return usage;
  return mayRepeat(usage) && !usage.requestId ? sizedKey(usage) : usage.id;
}

/** Names a request of a set to someone who holds another set. */
export function identityOf(usage: RequestUsage): string {
  return `${usage.id} ${usage.requestId ?? `${promptTokens(usage)} ${mayRepeat(usage) ? usage.at : dayOf(usage.at)}`}`;
}

/** Keeps the best record of each request, and says what this one was. Adding a record with an id twice changes nothing. */
export function addRequest<Usage extends RequestUsage>(
  set: RequestSet<Usage>,
  usage: Usage,
): 'new' | 'better' | 'known' {
  const held = findRequest(set, usage);
  if (held && !isBetterRecord(usage, held)) return 'known';
  if (held) {
    const namesakes = set.get(keyOf(held)) ?? [];
    namesakes.splice(namesakes.lastIndexOf(held), 1);
  }
  const key = keyOf(usage);
  if (!set.get(key)?.push(usage)) set.set(key, [usage]);
  return held ? 'better' : 'new';
}

export function toRequestSet<Usage extends RequestUsage>(requests: Iterable<Usage>): RequestSet<Usage> {
  const set: RequestSet<Usage> = new Map();
  for (const usage of requests) addRequest(set, usage);
  return set;
}

/** Finds each request that repeats another session's model and counts within `gapMs`, and gives the one that it copies. */
export function originalsOf<Usage extends RequestUsage>(requests: readonly Usage[], gapMs?: number): Map<Usage, Usage> {
  const [latest, originals] = [new Map<string, Usage>(), new Map<Usage, Usage>()];
  if (gapMs === undefined) return originals;
  // Where the times are equal, the original has the lower id.
  for (const usage of requests.toSorted(
    (a, b) => a.at - b.at || ((a.id ?? '') < (b.id ?? '') ? -1 : Number(a.id !== b.id)),
  )) {
    const key = `${usage.model} ${usage.input} ${usage.output} ${promptTokens(usage)}`;
    const twin = latest.get(key);
    if (twin && twin.session !== usage.session && usage.at - twin.at <= gapMs) originals.set(usage, twin);
    else latest.set(key, usage);
  }
  return originals;
}

/** Each request once, oldest first, though resumed sessions, forks and parents of subagents log it again. */
export function distinctRequests<Usage extends RequestUsage>(logged: Iterable<Usage>, copyGapMs?: number): Usage[] {
  const requests = [...toRequestSet(logged).values()].flat().sort((a, b) => a.at - b.at);
  const originals = originalsOf(requests, copyGapMs);
  return requests.filter((usage) => !originals.has(usage));
}
