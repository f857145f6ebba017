import { cacheLabel, savingLabel } from '../../../core/status.ts';
import { MINUTE_MS } from '../../../core/time.ts';
import { ask, session } from './bridge.ts';
import type { Drawing, Engine, Next, Timer } from './engine.ts';
import { cacheExpiry, threadOf } from './threads.ts';

type StatusLine = Drawing<{ text: string | null; isWorking: boolean }>;

/** `spillway statusline` prints one of these, and they are not said twice. */
const OWN_COMMAND = /(?:saved|lost) \S+ \(est\.\)|Spillway is off/;

/** The client writes its transcript a moment late. */
const SAVING_DELAY_MS = 1000;

/** A headless client draws no status line, and then nothing is worked out for one. */
let showsSaving = false;
let redraw: Timer | undefined;

/** Never call it while drawing: the client calls a drawing off when a newer one starts, and would end the child with it. */
export function updateSaving($: Engine): void {
  if (!showsSaving) return;
  $.clock.after(SAVING_DELAY_MS, async () => {
    session.savedUsd = (await ask($, 'saving', {}))?.usd;
    $.ui.invalidate('ui.render');
  });
}

/** It has the line drawn again when the figure changes. */
async function cachePart($: Engine): Promise<string | undefined> {
  const [now, expiresAt] = await Promise.all([$.clock.now(), cacheExpiry($, threadOf(undefined))]);
  if (expiresAt === undefined) return undefined;
  redraw?.cancel();
  if (expiresAt > now) redraw = $.clock.after(((expiresAt - now) % MINUTE_MS) + 1, () => $.ui.invalidate('ui.render'));
  return cacheLabel(expiresAt - now);
}

/** Adds the saving and the cache's time to the user's own status line, or draws them where there is none. */
export async function onStatusLine($: Engine, line: StatusLine, next: Next<StatusLine, object>): Promise<object> {
  const { text, isWorking } = line.props;
  const isOwn = OWN_COMMAND.test(text ?? '');
  const draw = (whole: string): Promise<object> => next({ ...line, props: { ...line.props, text: whole } });
  const { config } = session;
  if (!config?.active || !config.settings.showActivity) return next(line);
  showsSaving = !isOwn;
  // While the agent works, its requests renew the cache.
  const parts = [showsSaving && savingLabel(session.savedUsd), !isWorking && (await cachePart($))].filter(Boolean);
  if (parts.length === 0) return next(line);
  if (isOwn) return draw([text?.trimEnd(), ...parts].join(' | '));
  return draw(`${text ? `${text.trimEnd()}\n` : ''}spillway: ${parts.join(' | ')}`);
}
