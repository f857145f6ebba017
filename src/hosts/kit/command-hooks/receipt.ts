import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { fingerprint } from '../../../core/fingerprint.ts';
import { readDerived, writeAtomically } from '../../../store/files.ts';
import { removeEmptyFolders } from '../installation.ts';

const receiptSchema = z.object({
  version: z.literal(1),
  /** How many folders the install made, counting up from the settings file. */
  madeFolders: z.number(),
  /** Set when the file was there, but so empty that it could be taken for one that the install made. */
  foundEmpty: z.boolean(),
  /** Where taking our hooks out would also take something that was there, such as an empty list over two lines. */
  mend: z.optional(z.object({ undone: z.string(), start: z.number(), end: z.number(), text: z.string() })),
});

/** What an uninstall cannot tell from the settings file. It is kept beside that file, and most installs need none. */
type Receipt = z.infer<typeof receiptSchema>;

const receiptFor = (file: string): string => join(dirname(file), '.spillway-install.json');

/** Only the part that differs is noted, as the rest of a settings file may hold keys. */
export function mendOf(original: string, undone: string): Receipt['mend'] {
  if (original === undone) return undefined;
  const shorter = Math.min(original.length, undone.length);
  let start = 0;
  while (start < shorter && original[start] === undone[start]) start++;
  let tail = 0;
  while (start + tail < shorter && original.at(-1 - tail) === undone.at(-1 - tail)) tail++;
  const text = original.slice(start, original.length - tail);
  return { undone: fingerprint(undone), start, end: undone.length - tail, text };
}

/** A file that has been edited since the install is left as it is. */
export function mended(undone: string, mend: Receipt['mend']): string {
  return mend?.undone === fingerprint(undone)
    ? undone.slice(0, mend.start) + mend.text + undone.slice(mend.end)
    : undone;
}

export function keepReceipt(file: string, receipt: Receipt): void {
  if (receipt.madeFolders > 0 || receipt.foundEmpty || receipt.mend)
    writeAtomically(receiptFor(file), JSON.stringify(receipt));
}

export function readReceipt(file: string): Receipt | undefined {
  return readDerived(receiptFor(file), receiptSchema);
}

/** How many folders have to be made for a file to be written. */
export function missingFolders(file: string): number {
  return existsSync(dirname(file)) ? 0 : 1 + missingFolders(dirname(file));
}

export function settleReceipt(file: string, { madeFolders }: Receipt): void {
  rmSync(receiptFor(file));
  removeEmptyFolders(file, madeFolders);
}
