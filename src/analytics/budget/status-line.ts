import { duration, shortFigure } from '../../core/figures.ts';
import { cacheLabel, type StatusPayload, savingLabel } from '../../core/status.ts';
import { minutesUntil } from '../../core/time.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { despiteFaults } from '../../store/faults.ts';
import { sessionSaving } from '../savings/summary.ts';
import { keepReading } from './readings.ts';

type Part = (runtime: SessionRuntime, payload: StatusPayload) => string | undefined;

const contextPart: Part = ({ reader }, { contextTokens, contextLimit, transcript }) => {
  const tokens = contextTokens ?? (transcript ? reader?.contextSize?.(transcript) : 0) ?? 0;
  const share = contextLimit ? ` (${Math.round((tokens * 100) / contextLimit)}%)` : '';
  return `context ${shortFigure(tokens)}${share}`;
};

const limitsPart: Part = ({ now }, { limits = [] }) =>
  limits
    .map(({ kind, usedPct, resetsAt }) => {
      if (kind === 'seven_day') return `week ${Math.round(usedPct)}%`;
      return resetsAt > now()
        ? `5h ${Math.round(usedPct)}%, resets in ${duration(minutesUntil(resetsAt, now()))}`
        : '5h fresh';
    })
    .join(' | ');

const savingsPart: Part = (runtime, { session }) => {
  if (!runtime.settings.enabled) return 'Spillway is off';
  return session ? savingLabel(sessionSaving(runtime, session)) : undefined;
};

/** The mod adds its own, as only its clock knows of pings. */
const cachePart: Part = ({ env, now }, { cacheExpiresAt }) =>
  cacheExpiresAt === undefined || env.SPILLWAY_MOD ? undefined : cacheLabel(cacheExpiresAt - now());

/** Context, window and savings in one line. It keeps the host's figures for `budget`. A part that fails is left out. */
export function statusLine(runtime: SessionRuntime, payload: StatusPayload): string {
  const attempt = <Value>(step: () => Value): Value | undefined => despiteFaults(runtime.home, 'statusline', step);
  for (const limit of payload.limits ?? []) attempt(() => keepReading(runtime, payload.session ?? '', limit));
  return [contextPart, limitsPart, savingsPart, cachePart]
    .flatMap((part) => attempt(() => part(runtime, payload)) || [])
    .join(' | ');
}
