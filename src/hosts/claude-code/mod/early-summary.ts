import { SMALLEST_WINDOW_TOKENS, WINDOW_RESERVE_TOKENS } from '../prefix.ts';
import { session } from './bridge.ts';
import type { Engine } from './engine.ts';

// The mode `auto`. The client summarises when a context comes within a margin of its window, so we give it a smaller
// window. A second variable marks that window as ours, for a reload of the mod and for a client that a command starts.

/** The client's own threshold, while ours stands in its place. */
let usualThreshold: number | undefined;

export const replacedThreshold = (): number | undefined => usualThreshold;

/** The threshold that `auto` would replace. None if the user chose their own or turned it off, or if it is lower already. */
export async function replaceableThreshold($: Engine, fromTokens: number): Promise<number | undefined> {
  if (usualThreshold || (await $.env.get('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'))) return usualThreshold;
  const { breakdown } = (await $.session.usage({ breakdown: 'summary' })).context;
  const { autoCompactThreshold = 0, autocompactSource } = breakdown ?? {};
  const isChosen = autocompactSource === 'env' || autocompactSource === 'settings';
  return !isChosen && autoCompactThreshold > fromTokens ? autoCompactThreshold : undefined;
}

/** Call at each prompt, as the mode, the model or the user's own window may have changed since the last. */
export async function setWindow($: Engine): Promise<void> {
  const ours = await $.env.get('SPILLWAY_WINDOW');
  if (ours) {
    if (ours === (await $.env.get('CLAUDE_CODE_AUTO_COMPACT_WINDOW')))
      await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', undefined);
    await $.env.set('SPILLWAY_WINDOW', undefined);
  }
  usualThreshold = undefined;
  const { active, settings } = session.config ?? {};
  if (!active || settings?.['longSessions.mode'] !== 'auto') return;
  const fromTokens = settings['longSessions.compactFromTokens'];
  usualThreshold = await replaceableThreshold($, fromTokens);
  if (!usualThreshold) return;
  const window = String(Math.max(SMALLEST_WINDOW_TOKENS, fromTokens + WINDOW_RESERVE_TOKENS));
  await $.env.set('SPILLWAY_WINDOW', window);
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', window);
}
