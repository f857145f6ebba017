import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Finding } from '../../core/host.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';

// What applies depends on the session, the approvals store and a JSON5 file. The plugin sees them all as the host
// does, so it notes what it found, and `doctor` never starts the host to ask.

const pathOf = (home: string): string => join(home, 'seen', 'openclaw.json');

export function noteLastRun(home: string, findings: readonly Finding[]): void {
  writeAtomically(pathOf(home), JSON.stringify({ version: 1, findings }));
}

export function lastRunFindings(home: string): Finding[] | undefined {
  const finding = z.object({ level: z.enum(['ok', 'limited', 'problem']), topic: z.string(), detail: z.string() });
  return readDerived(pathOf(home), z.object({ version: z.literal(1), findings: z.array(finding) }))?.findings;
}
