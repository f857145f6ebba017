import { UserError } from '../core/user-error.ts';
import { wholeArgument } from './arguments.ts';

const MAX_TOKENS = 1e12;

/** Reads a token count, also as our own reports print it: 22400, 22,400 or 22.4k. */
export function tokensArgument(flag: string, text: string, min: number): number {
  const [, count, unit] = /^(\d+(?:\.\d+)?)([kM])$/i.exec(text) ?? [];
  if (unit) return wholeArgument(flag, (Number(count) * (/k/i.test(unit) ? 1e3 : 1e6)).toFixed(0), min, MAX_TOKENS);
  if (/^\d+\.\d{3}$/.test(text)) throw new UserError(`${flag} "${text}" is ambiguous. Write it without the point.`);
  return wholeArgument(flag, /^\d{1,3}(,\d{3})+$/.test(text) ? text.replaceAll(',', '') : text, min, MAX_TOKENS);
}
