import type { FeatureHandler } from '../../../core/contribution.ts';
import type { PromptEvent } from '../../../core/events.ts';
import { wholeFigure } from '../../../core/figures.ts';
import { signed } from '../../../core/notices.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { isFirstInSession } from '../../../store/once.ts';

/** Tells the user, once, that the session's context has passed `analytics.warningTokens`. */
export const handle: FeatureHandler<PromptEvent, SessionRuntime> = ({ origin }, { home, settings, reader }) => {
  const threshold = settings['analytics.warningTokens'];
  if (threshold === 0 || !origin.transcript || origin.agent) return undefined;
  const tokens = reader?.contextSize?.(origin.transcript) ?? 0;
  if (tokens <= threshold || !isFirstInSession(home, origin.session, 'told', 'size')) return undefined;
  const size = `${wholeFigure(tokens)} tokens, past analytics.warningTokens (${wholeFigure(threshold)})`;
  // What to do about a long session is for its cost model to say, unless that has been turned off.
  const advice = settings['longSessions.mode'] === 'off' ? ' /clear between tasks or /compact makes it smaller.' : '';
  return { op: 'notice', notice: signed(`The context holds ${size}. Every request pays for all of it.${advice}`) };
};
