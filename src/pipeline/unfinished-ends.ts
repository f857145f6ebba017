import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Origin } from '../core/events.ts';
import { namesIn, readDerived, writeAtomically } from '../store/files.ts';
import { fileNameFor } from '../store/layout.ts';

// Claude Code kills a hook 1.5 s after its session ends, whatever timeout the hook declares. So the work is noted
// before it starts, and a note that is still there tells a later session to do that work again.

/** By then the hook that wrote a note has finished or been killed, on every host. */
const ABANDONED_MS = 15_000;
const noteSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  origin: z.object({ host: z.string(), session: z.string(), cwd: z.string(), transcript: z.optional(z.string()) }),
});
const folderOf = (home: string): string => join(home, 'ending');

export function whileEnding<Value>(home: string, origin: Origin, now: number, work: () => Value): Value {
  const note = join(folderOf(home), `${fileNameFor(origin.session)}.json`);
  writeAtomically(note, JSON.stringify({ version: 1, at: now, origin }));
  const value = work();
  rmSync(note, { force: true });
  return value;
}

/** Gives one session whose end was cut short, and forgets it, so that work which cannot finish is not tried for ever. */
export function takeUnfinishedEnd(home: string, now: number): Origin | undefined {
  for (const name of namesIn(folderOf(home))) {
    const path = join(folderOf(home), name);
    const note = name.endsWith('.json') ? readDerived(path, noteSchema) : undefined;
    if (!note || now - note.at < ABANDONED_MS) continue;
    rmSync(path, { force: true });
    return note.origin;
  }
  return undefined;
}
