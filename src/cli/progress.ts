import type { Writable } from 'node:stream';
import { SingleBar } from 'cli-progress';

const QUIET_MS = 500;

/**
 * Runs `work`, which calls `advance` as it goes. A bar appears on a terminal once the work has taken a while, and is
 * gone when it ends. `work` may be synchronous or not.
 */
export async function withProgress<Result>(
  stream: Writable,
  label: string,
  work: (advance: (done: number, total: number) => void) => Result | Promise<Result>,
): Promise<Result> {
  const started = Date.now();
  let bar: SingleBar | undefined;
  const advance = (done: number, total: number): void => {
    if (!bar && Date.now() - started >= QUIET_MS) {
      bar = new SingleBar({ stream, format: `${label} {bar} {percentage}%`, clearOnComplete: true, linewrap: true });
      bar.start(total, done);
    }
    bar?.update(done);
  };
  try {
    return await work(advance);
  } finally {
    bar?.stop();
  }
}
