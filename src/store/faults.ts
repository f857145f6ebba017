import { join } from 'node:path';
import * as z from 'zod/mini';
import { dayOf } from '../core/time.ts';
import { messageOf } from '../core/user-error.ts';
import { appendRecord, namesIn, readLog } from './files.ts';

const faultSchema = z.object({ version: z.literal(1), at: z.number(), place: z.string(), cause: z.string() });
type Fault = z.infer<typeof faultSchema>;

export function faultsFolder(home: string): string {
  return join(home, 'faults');
}

/** Keeps the reason a hook stood aside, for `doctor`. `cause` must hold no tool output or prompt text. Never throws. */
export function recordFault(home: string, place: string, cause: string, at: number = Date.now()): void {
  try {
    appendRecord(join(faultsFolder(home), `${dayOf(at)}.jsonl`), { version: 1, at, place, cause: cause.slice(0, 500) });
  } catch {
    // The home cannot be written, which `doctor` finds out by trying it.
  }
}

/** Runs a step whose failure must not stop the work around it. */
export function despiteFaults<Value>(home: string, place: string, step: () => Value): Value | undefined {
  try {
    return step();
  } catch (error) {
    recordFault(home, place, messageOf(error));
    return undefined;
  }
}

export function faultsSince(home: string, since: number): Fault[] {
  return namesIn(faultsFolder(home))
    .filter((name) => name >= dayOf(since))
    .sort()
    .flatMap((name) => readLog(join(faultsFolder(home), name), faultSchema).records)
    .filter((fault) => fault.at >= since);
}
