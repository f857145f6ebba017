import { existsSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { ifPresent, readDerived, writeAtomically } from './files.ts';
import { sessionFolder } from './layout.ts';

const lastPreviewSchema = () =>
  z.object({
    version: z.literal(1),
    at: z.number(),
    artifact: z.string(),
    rule: z.string(),
    /** Fingerprints, so that neither the command nor its output is kept here. */
    command: z.string(),
    line: z.optional(z.string()),
    output: z.string(),
  });

/** The preview of a session's latest shell command, remembered until its next one. */
type LastPreview = z.infer<ReturnType<typeof lastPreviewSchema>>;

function pathOf(home: string, session: string): string {
  return join(sessionFolder(home, session), 'last-preview.json');
}

export function hasLastPreview(home: string, session: string): boolean {
  return existsSync(pathOf(home, session));
}

export function rememberPreview(home: string, session: string, preview: LastPreview): void {
  writeAtomically(pathOf(home, session), JSON.stringify(preview));
}

/** Runs in each shell spill, so it spares the schema when there is nothing, and the module that `rmSync` loads. */
export function takeLastPreview(home: string, session: string): LastPreview | undefined {
  if (!hasLastPreview(home, session)) return undefined;
  const preview = readDerived(pathOf(home, session), lastPreviewSchema());
  ifPresent(() => unlinkSync(pathOf(home, session)));
  return preview;
}
