import { duration, shortFigure } from '../../core/figures.ts';
import { cacheLabel, type StatusPayload, savingLabel } from '../../core/status.ts';
import { messageOf } from '../../core/user-error.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { recordFault } from '../../store/faults.ts';
import { sessionSaving } from '../savings/summary.ts';
import { minutesUntil } from './current-window.ts';
import { keepHostWindow } from './host-window.ts';
import { budgetStatus } from './status.ts';

type Part = (runtime: SessionRuntime, payload: StatusPayload) => string | undefined;

const contextPart: Part = ({ reader }, { contextTokens, contextLimit, transcript }) => {
  const tokens = contextTokens ?? (transcript ? reader?.contextSize?.(transcript) : 0) ?? 0;
  const share = contextLimit ? ` (${Math.round((tokens * 100) / contextLimit)}%)` : '';
  return `context ${shortFigure(tokens)}${share}`;
};

const windowPart: Part = (runtime, { fiveHour }) => {
  const now = runtime.now();
  if (fiveHour && fiveHour.resetsAt > now) {
    return `5h ${Math.round(fiveHour.usedPct)}%, resets in ${duration(minutesUntil(fiveHour.resetsAt, now))}`;
  }
  const { time_left_minutes: minutes, used, used_pct, used_pct_source, window_source } = budgetStatus(runtime);
  if (minutes === 0) return '5h fresh';
  const spent = used_pct_source === 'guess' ? `${shortFigure(used.billable)} tokens` : `~${Math.round(used_pct)}%`;
  return `5h ${spent}, resets in ${duration(minutes)}${window_source === 'guess' ? ' (guess)' : ''}`;
};

const weekPart: Part = (_runtime, { weekUsedPct }) =>
  weekUsedPct === undefined ? undefined : `week ${Math.round(weekUsedPct)}%`;

const savingsPart: Part = (runtime, { session }) => {
  if (!runtime.settings.enabled) return 'Spillway is off';
  const saved = session ? sessionSaving(runtime, session) : undefined;
  return saved === undefined ? undefined : savingLabel(saved);
};

/** The mod adds its own, as only its clock knows of pings. */
const cachePart: Part = ({ env, now }, { cacheExpiresAt }) =>
  cacheExpiresAt === undefined || env.SPILLWAY_MOD ? undefined : cacheLabel(cacheExpiresAt - now());

/** Context, window and savings in one line. It keeps the host's figures for `budget`. A part that fails is left out. */
export function statusLine(runtime: SessionRuntime, payload: StatusPayload): string {
  function attempt<Value>(step: () => Value): Value | undefined {
    try {
      return step();
    } catch (error) {
      recordFault(runtime.home, 'statusline', messageOf(error));
      return undefined;
    }
  }
  const { fiveHour, session = '' } = payload;
  if (fiveHour) attempt(() => keepHostWindow(runtime, { ...fiveHour, session }));
  return [contextPart, windowPart, weekPart, savingsPart, cachePart]
    .flatMap((part) => attempt(() => part(runtime, payload)) ?? [])
    .join(' | ');
}
