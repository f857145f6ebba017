/** What a host tells a status line. Any part may be absent. */
export interface StatusPayload {
  session?: string;
  transcript?: string;
  contextTokens?: number;
  contextLimit?: number;
  /** Only subscribers get these. */
  fiveHour?: { usedPct: number; resetsAt: number };
  weekUsedPct?: number;
}
