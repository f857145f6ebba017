import type { LimitFigures } from '../../../core/status.ts';
import { ask, session, tell } from './bridge.ts';
import type { Engine, Next } from './engine.ts';
import { COSTLY_MISS_USD, RECORDED_AFTER_MS } from './protocol.ts';

interface Measure {
  rateLimits: { kind: string; percentUsed: number; resetsAt?: string }[];
  cost?: { usd: number };
  promptCache?: { lastMissCauses?: string[] };
}

/** The session's cost when its requests were last looked through for misses. */
let lookedAtUsd = 0;
/** Misses from before this process are old news. */
let lookedUntil = Date.now();

async function tellOfMisses($: Engine, causes: string[]): Promise<void> {
  const after = lookedUntil;
  const found = await ask($, 'misses', { after, causes });
  // Two looks may overlap, and would find the same miss.
  if (!found || after !== lookedUntil) return;
  lookedUntil = found.until;
  tell($, found.notice);
}

/** The client measures a session after each turn, and whenever a limit has moved by a point. */
export async function onMeasure($: Engine, measure: Measure, next: Next<Measure, object>): Promise<object> {
  if (!session.config?.active) return next(measure);
  const limits = measure.rateLimits.flatMap(({ kind, percentUsed, resetsAt = '' }): LimitFigures[] =>
    kind === 'five_hour' || kind === 'seven_day'
      ? [{ kind, usedPct: percentUsed, resetsAt: Date.parse(resetsAt) || 0 }]
      : [],
  );
  if (limits.length > 0) tell($, (await ask($, 'limits', { limits }))?.notice);
  const usd = measure.cost?.usd ?? 0;
  if (session.config.settings.showActivity && Math.abs(usd - lookedAtUsd) >= COSTLY_MISS_USD) {
    lookedAtUsd = usd;
    $.clock.after(RECORDED_AFTER_MS, () => tellOfMisses($, measure.promptCache?.lastMissCauses ?? []));
  }
  return next(measure);
}
