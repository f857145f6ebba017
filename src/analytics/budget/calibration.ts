import { join } from 'node:path';
import * as z from 'zod/mini';
import { UserError } from '../../core/user-error.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';
import { accountFolder } from './account-folder.ts';
import { billableTokens, currentWindow } from './current-window.ts';

const calibrationSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  usedPct: z.number(),
  billable: z.number(),
  limit: z.number().check(z.gte(1)),
});

export type Calibration = z.infer<typeof calibrationSchema>;

const pathOf = (runtime: SessionRuntime): string => join(accountFolder(runtime), 'calibration.json');

export function readCalibration(runtime: SessionRuntime): Calibration | undefined {
  return readDerived(pathOf(runtime), calibrationSchema);
}

/** Works out the window's limit from the share of it that the user sees as used. */
export function calibrate(runtime: SessionRuntime, usedPct: number): Calibration {
  const billable = billableTokens(currentWindow(runtime).open?.requests ?? []);
  if (billable === 0) {
    throw new UserError(
      'The transcripts show no usage in the current window, so there is nothing to measure. Work in Claude Code for a while, then calibrate.',
    );
  }
  const limit = Math.round((billable * 100) / usedPct);
  const calibration: Calibration = { version: 1, at: runtime.now(), usedPct, billable, limit };
  writeAtomically(pathOf(runtime), JSON.stringify(calibration));
  return calibration;
}
