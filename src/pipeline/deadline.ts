import { runInThisContext } from 'node:vm';
import { hasCode } from '../core/user-error.ts';

/** A script with a timeout can reach only globals, and a context of its own would cost each hook a millisecond. */
const SLOT = '__spillwayWork';

/** Runs synchronous work and stops it at the deadline, even inside a regular expression, which no timer can do. */
export function withDeadline<Value>(deadlineMs: number, work: () => Value): Value {
  Reflect.set(globalThis, SLOT, work);
  try {
    return runInThisContext(`${SLOT}()`, { timeout: deadlineMs });
  } catch (error) {
    if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    throw new Error(`missed its deadline of ${deadlineMs} ms (hookDeadlineMs)`);
  } finally {
    Reflect.deleteProperty(globalThis, SLOT);
  }
}
