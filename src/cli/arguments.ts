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

const MAX_TOKENS = 1e12;

/** Reads a token count, also as our own reports print it: 22400, 22,400 or 22.4k. */
export function tokensArgument(flag: string, text: string, min: number): number {
  const [, count, unit] = /^(\d+(?:\.\d+)?)([kM])$/i.exec(text) ?? [];
  if (unit) return wholeArgument(flag, (Number(count) * (/k/i.test(unit) ? 1e3 : 1e6)).toFixed(0), min, MAX_TOKENS);
  if (/^\d+\.\d{3}$/.test(text)) throw new UserError(`${flag} "${text}" is ambiguous. Write it without the point.`);
  return wholeArgument(flag, /^\d{1,3}(,\d{3})+$/.test(text) ? text.replaceAll(',', '') : text, min, MAX_TOKENS);
}
