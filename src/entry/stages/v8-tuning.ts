import { setFlagsFromString } from 'node:v8';

const SHORT_RUN_CHARS = 100_000;
/** A short run ends before optimised code could repay its compiling. */
const SHORT_RUN = { on: '--no-opt --semi-space-growth-factor=8', off: '--opt --semi-space-growth-factor=2' };
/** Nearly all that a long run allocates stays alive, so threads that collect in parallel only add CPU time. */
const LONG_RUN = { on: '--no-parallel-scavenge', off: '--parallel-scavenge' };

/** Only for a process of our own. The flags are put back afterwards, because compiled code is cached under them. */
export function tunedFor<Value>(chars: number, work: () => Value): Value {
  const { on, off } = chars > SHORT_RUN_CHARS ? LONG_RUN : SHORT_RUN;
  setFlagsFromString(on);
  try {
    return work();
  } finally {
    setFlagsFromString(off);
  }
}
