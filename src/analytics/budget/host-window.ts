import { join } from 'node:path';
import * as z from 'zod/mini';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';
import { WINDOW_MS } from '../usage/windows.ts';
import { accountFolder } from './account-folder.ts';

const hostWindowSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  session: z.string(),
  usedPct: z.number(),
  resetsAt: z.number(),
});

/** What the host last told the status line about the five-hour window. */
export type HostWindow = z.infer<typeof hostWindowSchema>;

const pathOf = (runtime: SessionRuntime): string => join(accountFolder(runtime), 'host-window.json');

export function readHostWindow(runtime: SessionRuntime): HostWindow | undefined {
  return readDerived(pathOf(runtime), hostWindowSchema);
}

/** An idle session redraws its status line with the figures it last saw, which must not replace newer ones. */
function isStale(reading: HostWindow, held: HostWindow): boolean {
  if (reading.session === held.session || reading.at - held.at > WINDOW_MS) return false;
  return reading.resetsAt === held.resetsAt ? reading.usedPct <= held.usedPct : reading.resetsAt < held.resetsAt;
}

export function keepHostWindow(runtime: SessionRuntime, figures: Omit<HostWindow, 'version' | 'at'>): void {
  const reading: HostWindow = { version: 1, at: runtime.now(), ...figures };
  const held = readHostWindow(runtime);
  if (reading.resetsAt <= reading.at || (held && isStale(reading, held))) return;
  writeAtomically(pathOf(runtime), JSON.stringify(reading));
}
