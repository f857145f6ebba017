import type { Prices } from '../../cost/prices.ts';
import type { Request } from './request-set.ts';
import { groupedBy, type TotalsByModel, totalsByModel } from './totals.ts';

export interface SessionUsage extends TotalsByModel {
  sessionId: string;
  projectPath: string;
  firstActivity: string;
  lastActivity: string;
}

/** Each session with its subagents, the most recently active last. */
export function usageBySession(requests: readonly Request[], prices: Prices): SessionUsage[] {
  const sessions = [...groupedBy(requests, ({ session }) => session)].map(([sessionId, ofSession]) => ({
    sessionId,
    projectPath: ofSession[0]?.project ?? '',
    firstActivity: new Date(ofSession[0]?.at ?? 0).toISOString(),
    lastActivity: new Date(ofSession.at(-1)?.at ?? 0).toISOString(),
    ...totalsByModel(ofSession, prices),
  }));
  return sessions.sort((a, b) => Date.parse(a.lastActivity) - Date.parse(b.lastActivity));
}
