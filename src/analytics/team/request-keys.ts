import { createHash } from 'node:crypto';
import { identityOf } from '../../sessions/request-set.ts';
import type { Request } from '../usage/request.ts';

/** Among ten million requests, the chance that any two share a key is 3 in a million. */
export const KEY_BYTES = 8;

/** The same for a request on whichever computer it is exported, and of no use for looking it up at its provider. */
export function keyOf(request: Request): Buffer {
  return createHash('sha256')
    .update(`${request.host} ${identityOf(request)}`)
    .digest()
    .subarray(0, KEY_BYTES);
}

/**
 * Gives a function that adds the key at an offset, and says whether it was new. A `Set` would take ten times the
 * memory, and holds at most 2^24 members.
 */
export function keySet(): (keys: Buffer, offset: number) => boolean {
  let slots = new Int32Array(1 << 12);
  let size = 0;
  function put(low: number, high: number): boolean {
    const mask = slots.length - 1;
    let at = (low << 1) & mask;
    for (; slots[at] || slots[at + 1]; at = (at + 2) & mask)
      if (slots[at] === low && slots[at + 1] === high) return false;
    slots[at] = low;
    slots[at + 1] = high;
    return true;
  }
  return (keys, offset) => {
    if (!put(keys.readInt32LE(offset), keys.readInt32LE(offset + 4))) return false;
    if (++size < 0.35 * slots.length) return true;
    const old = slots;
    slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 2) put(old[at] ?? 0, old[at + 1] ?? 0);
    return true;
  };
}
