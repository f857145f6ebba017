import { session } from './bridge.ts';
import type { Engine } from './engine.ts';

// Only a compaction can change a thread's history, and a mod cannot start one in mid-turn. So we lower the client's
// threshold until it compacts before its next request, and answer that compaction ourselves. The variables hold for
// the whole process, and what they were is kept in one more, so that a reload of the mod can still put them back.

interface Armed {
  agent?: string;
  /** When the cache was renewed before the request that is waiting. */
  cachedAt?: number;
}

/** `isIgnored`: the user has turned automatic compaction off, so no threshold has any effect. */
export const arming: { armed?: Armed; isIgnored?: boolean } = {};

/** It takes the client a while to work these out. While we are armed, the threshold would be our own. */
export async function readThreshold($: Engine): Promise<void> {
  if (arming.armed) return;
  const { breakdown } = (await $.session.usage({ breakdown: 'summary' })).context;
  session.compactsAt = breakdown?.autoCompactThreshold;
  arming.isIgnored = breakdown?.isAutoCompactEnabled === false;
}

export async function arm($: Engine, armed: Armed): Promise<void> {
  await readThreshold($);
  if (arming.armed || arming.isIgnored) return;
  arming.armed = armed;
  const before = [
    await $.env.get('CLAUDE_CODE_AUTO_COMPACT_WINDOW'),
    await $.env.get('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'),
  ];
  await $.env.set('SPILLWAY_ARMED', JSON.stringify(before));
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', '100000');
  await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', '0.001');
}

export async function disarm($: Engine): Promise<void> {
  const before = await $.env.get('SPILLWAY_ARMED');
  if (before) {
    const [window, percent]: (string | null)[] = JSON.parse(before);
    await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', percent ?? undefined);
    await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', window ?? undefined);
    await $.env.set('SPILLWAY_ARMED', undefined);
  }
  arming.armed = undefined;
}
