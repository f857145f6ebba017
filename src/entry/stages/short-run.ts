import { setFlagsFromString } from 'node:v8';

/**
 * Runs work that ends before optimised code could repay its compiling, which would be an eighth of a hook's CPU time.
 * The flags are put back because compiled code is cached under them. Only for a process of our own.
 */
export function withoutOptimiser<Value>(work: () => Value): Value {
  setFlagsFromString('--no-opt --semi-space-growth-factor=8');
  try {
    return work();
  } finally {
    setFlagsFromString('--opt --semi-space-growth-factor=2');
  }
}
