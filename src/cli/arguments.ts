import { DateTime } from 'luxon';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../core/time.ts';
import { UserError } from '../core/user-error.ts';

const UNIT_MS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

export function numberArgument(
  flag: string,
  text: string,
  min: number,
  max: number = Number.POSITIVE_INFINITY,
): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (Number.isFinite(value) && value >= min && value <= max) return value;
  const range = Number.isFinite(max) ? `from ${min} to ${max}` : `of ${min} or more`;
  throw new UserError(`${flag} must be a number ${range}, not "${text}".`);
}

export function wholeArgument(flag: string, text: string, min: number, max?: number): number {
  const value = numberArgument(flag, text, min, max);
  if (Number.isInteger(value)) return value;
  throw new UserError(`${flag} must be a whole number, not "${text}".`);
}

export function choiceArgument<const Choice extends string>(
  flag: string,
  text: string,
  choices: readonly Choice[],
): Choice {
  const found = choices.find((choice) => choice === text);
  if (found !== undefined) return found;
  throw new UserError(`${flag} must be one of ${choices.join(', ')}, not "${text}".`);
}

/** Reads an age (`90m`, `12h`, `7d`, `2w`) or a date (`2026-03-01`, `20260301`) as milliseconds since the epoch. */
export function timeArgument(flag: string, text: string, now: number, zone?: string): number {
  const [, count, unit = ''] = /^(\d{1,5})([mhdw])$/.exec(text) ?? [];
  const unitMs = UNIT_MS[unit];
  if (unitMs) return now - Number(count) * unitMs;
  const date = DateTime.fromISO(text, { zone });
  if (date.isValid && /^\d{4}-?\d\d-?\d\d/.test(text)) return date.toMillis();
  throw new UserError(`${flag} must be an age such as 12h or 7d, or a date such as 2026-03-01, not "${text}".`);
}
