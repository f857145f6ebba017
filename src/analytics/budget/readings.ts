import { join } from 'node:path';
import * as z from 'zod/mini';
import type { LimitFigures } from '../../core/status.ts';
import { DAY_MS, HOUR_MS } from '../../core/time.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';
import { historyFolder } from '../usage/history-log.ts';
import { WINDOW_MS } from '../usage/windows.ts';

/** A week's pace is that of the whole week so far, as it must take in the nights. */
export const LIMITS = {
  five_hour: { name: 'five-hour', file: 'host-window.json', lengthMs: WINDOW_MS, paceMs: HOUR_MS },
  seven_day: { name: 'weekly', file: 'host-week.json', lengthMs: 7 * DAY_MS, paceMs: 0 },
};
const MIN_PACE_MS = HOUR_MS / 4;
/** Before this much is used, one busy turn would decide the forecast. */
const MIN_FORECAST_PCT = 20;

const share = z.object({ at: z.number(), usedPct: z.number() });
const readingSchema = z.extend(share, {
  version: z.literal(1),
  session: z.string(),
  resetsAt: z.number(),
  earlier: z.optional(z.array(share)),
  isWarned: z.optional(z.boolean()),
});

/** What the host last said of one of a subscription's limits. */
export type Reading = z.infer<typeof readingSchema>;

/** A limit belongs to an account, and people keep accounts apart by their Claude Code folder. */
export function accountFile({ home, env, reader }: SessionRuntime, name: string): string {
  return join(historyFolder(home, reader?.folders(env).at(-1) ?? ''), name);
}

export function lastReading(runtime: SessionRuntime, kind: LimitFigures['kind']): Reading | undefined {
  return readDerived(accountFile(runtime, LIMITS[kind].file), readingSchema);
}

/** When the limit will be reached at the present pace, if that is before it resets. */
export function reachedAt(kind: LimitFigures['kind'], { at, usedPct, resetsAt, earlier }: Reading): number | undefined {
  const start = { at: resetsAt - LIMITS[kind].lengthMs, usedPct: 0 };
  const from = earlier?.find((each) => at - each.at >= MIN_PACE_MS) ?? start;
  const time = at + ((100 - usedPct) * (at - from.at)) / (usedPct - from.usedPct);
  return usedPct >= MIN_FORECAST_PCT && time > at && time < resetsAt ? time : undefined;
}

/** Keeps the host's figures. With `warns`, it gives the time at which the limit will be reached, once for each window. */
export function keepReading(
  runtime: SessionRuntime,
  session: string,
  { kind, usedPct, resetsAt }: LimitFigures,
  warns: boolean = false,
): number | undefined {
  const [at, held] = [runtime.now(), lastReading(runtime, kind)];
  const same = held?.resetsAt === resetsAt ? held : undefined;
  // An idle session redraws its status line with the figures that it last saw.
  const isOlder = same ? usedPct < same.usedPct : resetsAt < (held?.resetsAt ?? 0);
  if (resetsAt <= at || (isOlder && !warns && held?.session !== session)) return undefined;
  const earlier = [...(same?.earlier ?? []), { at, usedPct }].filter(
    (each, index, all) => at - each.at < LIMITS[kind].paceMs && each.usedPct !== all[index - 1]?.usedPct,
  );
  const reading: Reading = { version: 1, at, session, usedPct, resetsAt, earlier };
  const time = warns && !same?.isWarned ? reachedAt(kind, reading) : undefined;
  const isWarned = same?.isWarned || time !== undefined;
  writeAtomically(accountFile(runtime, LIMITS[kind].file), JSON.stringify({ ...reading, isWarned }));
  return time;
}
