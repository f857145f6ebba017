import { session } from './bridge.ts';
import type { Engine } from './engine.ts';
import { newQueue } from './queue.ts';
import { threadOf } from './threads.ts';

// Only a compaction can change a thread's history, and a mod cannot start one in mid-turn. So we lower the client's
// threshold until it compacts before its next request, and answer that compaction ourselves. The variables hold for
// the whole process, and what they were is kept in one more, so that a reload of the mod can still put them back.

interface Armed {
  agent?: string;
  /** When the cache was renewed before the request that is waiting. */
  cachedAt?: number;
}

/** The compaction follows within moments. If it has not come by now, its thread has been stopped. */
const MAX_ARMED_MS = 30_000;
/** Another thread may have seen the lowered threshold just before it was put back, and reach our hook just after. */
const AFTERMATH_MS = 3000;

const inTurn = newQueue();
let expiry: ReturnType<typeof setTimeout> | undefined;
let aftermath: { until: number; agent?: string } | undefined;

/** `isIgnored`: the user has turned automatic compaction off, so no threshold has any effect. */
export const arming: { armed?: Armed; isIgnored?: boolean } = {};

/** It takes the client a while to work these out. While we are armed, the threshold would be our own. */
export function readThreshold($: Engine): Promise<void> {
  return inTurn(async () => {
    if (arming.armed) return;
    const { breakdown } = (await $.session.usage({ breakdown: 'summary' })).context;
    session.compactsAt = breakdown?.autoCompactThreshold;
    arming.isIgnored = breakdown?.isAutoCompactEnabled === false;
  });
}

async function lowerThreshold($: Engine, armed: Armed): Promise<void> {
  if (arming.armed || arming.isIgnored || !threadOf(armed.agent).isWorking) return;
  arming.armed = armed;
  expiry = setTimeout(() => disarm($).catch(() => undefined), MAX_ARMED_MS);
  const before = [
    await $.env.get('CLAUDE_CODE_AUTO_COMPACT_WINDOW'),
    await $.env.get('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'),
  ];
  await $.env.set('SPILLWAY_ARMED', JSON.stringify(before));
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', '100000');
  await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', '0.001');
}

async function restoreThreshold($: Engine): Promise<void> {
  const before = await $.env.get('SPILLWAY_ARMED');
  if (before) {
    const [window, percent]: (string | null)[] = JSON.parse(before);
    await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', percent ?? undefined);
    await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', window ?? undefined);
    await $.env.set('SPILLWAY_ARMED', undefined);
    aftermath = { until: Date.now() + AFTERMATH_MS, agent: arming.armed?.agent };
  }
  clearTimeout(expiry);
  arming.armed = undefined;
}

export async function arm($: Engine, armed: Armed): Promise<void> {
  await readThreshold($);
  await inTurn(() => lowerThreshold($, armed));
}

export function disarm($: Engine): Promise<void> {
  return inTurn(() => restoreThreshold($));
}

/** Whether a thread is compacting only because the threshold was lowered for another. */
export function isBystander(agent: string | undefined): boolean {
  const cause = arming.armed ?? (aftermath && Date.now() < aftermath.until ? aftermath : undefined);
  return cause !== undefined && cause.agent !== agent;
}
