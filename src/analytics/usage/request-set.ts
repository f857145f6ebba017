import { type RequestUsage, totalTokens } from '../../core/usage.ts';

/** One request to a model, as the usage history keeps it. */
export interface Request extends RequestUsage {
  id: string;
  session: string;
  /** The name of the host's folder for the project. */
  project: string;
}

/** Requests by message id. Nearly every id has one; a gateway that reuses ids gives it several. */
export type RequestSet = Map<string, Request[]>;

/** Some rows lack the request id, and a side question replays its parent's reply under a new one. */
function isSameRequest(a: Request, b: Request): boolean {
  return a.requestId === b.requestId || !a.requestId || !b.requestId || a.sidechain || b.sidechain;
}

/** A reply is logged while it streams, so the row with the most tokens is the final one. */
function isBetterRecord(candidate: Request, held: Request): boolean {
  const parentLead = Number(held.sidechain) - Number(candidate.sidechain);
  const isReplay = Boolean(candidate.requestId && held.requestId) && candidate.requestId !== held.requestId;
  const lead =
    (isReplay && parentLead) ||
    totalTokens(candidate) - totalTokens(held) ||
    Number(candidate.fast) - Number(held.fast) ||
    parentLead ||
    held.at - candidate.at;
  return lead > 0;
}

/** Keeps the best record of each request, and says whether this one is now it. Adding a record twice changes nothing. */
export function addRequest(set: RequestSet, request: Request): boolean {
  const namesakes = set.get(request.id);
  const held = namesakes?.find((other) => isSameRequest(other, request));
  if (!namesakes) set.set(request.id, [request]);
  else if (!held) namesakes.push(request);
  else if (isBetterRecord(request, held)) namesakes[namesakes.indexOf(held)] = request;
  else return false;
  return true;
}

/** Oldest first. */
export function requestsIn(set: RequestSet): Request[] {
  return [...set.values()].flat().sort((a, b) => a.at - b.at);
}
