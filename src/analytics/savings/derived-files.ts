import type * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';

// These files only save time, so a report must work without them: on a full disk, or in a read-only home.

export function recallDerived<Value>(path: string, schema: z.ZodMiniType<Value>): Value | undefined {
  try {
    return readDerived(path, schema);
  } catch {
    return undefined;
  }
}

export function keepDerived({ settings }: Runtime, path: string, record: object): void {
  try {
    if (settings.trackSavings) writeAtomically(path, JSON.stringify(record));
  } catch {
    // The next report derives it again.
  }
}
