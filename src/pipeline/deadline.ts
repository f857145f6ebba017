import { runInNewContext } from 'node:vm';
import { hasCode } from '../core/user-error.ts';

/** Runs synchronous work and stops it at the deadline, even inside a regular expression, which no timer can do. */
export function withDeadline<Value>(deadlineMs: number, work: () => Value): Value {
  try {
    return runInNewContext('work()', { work }, { timeout: deadlineMs });
  } catch (error) {
    if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    throw new Error(`missed its deadline of ${deadlineMs} ms (hookDeadlineMs)`);
  }
}
