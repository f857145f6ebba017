import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { projectFolder } from '../store/layout.ts';

export interface TrustedFile {
  name: string;
  text: string;
}

function trustPath({ home, project }: Runtime): string {
  return join(projectFolder(home, project.key), 'trusted-rules.json');
}

/** The project's rule files as the user approved them, by name. Whole texts are kept, so there is no hash to forge. */
export function trustedTexts(runtime: Runtime): Map<string, string> {
  const file = z.object({ name: z.string(), text: z.string() });
  const record = readDerived(trustPath(runtime), z.object({ version: z.literal(1), files: z.array(file) }));
  return new Map(record?.files.map(({ name, text }) => [name, text]));
}

export function trustTexts(runtime: Runtime, files: readonly TrustedFile[]): void {
  const record = { version: 1, files };
  writeAtomically(trustPath(runtime), `${JSON.stringify(record, null, 2)}\n`);
}

export function revokeTrust(runtime: Runtime): void {
  rmSync(trustPath(runtime), { force: true });
}
