import { readFileSync } from 'node:fs';
import { fileLines } from '../store/file-lines.ts';

// Transcripts are read field by field and not by a schema: one unknown block must not cost the row that holds it, and
// a schema would take longer than parsing the row did.
export type Fields = Record<string, unknown>;

const YEAR_10000_MS = Date.UTC(10_000, 0);

export const asFields = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {};
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asName = (value: unknown): string | undefined => asText(value) || undefined;
export const asCount = (value: unknown): number =>
  typeof value === 'number' && value > 0 && value < 2 ** 53 ? value : 0;

/** Milliseconds since the epoch, from such a number or from a date as text. */
export function asTime(value: unknown): number | undefined {
  const at = typeof value === 'number' ? value : Date.parse(asText(value));
  return at >= 0 && at < YEAR_10000_MS ? at : undefined;
}

/** Undefined for text that is not JSON, as a torn line is not. */
export function parseFields(text: string): Fields | undefined {
  try {
    return asFields(JSON.parse(text.trimStart()));
  } catch {
    return undefined;
  }
}

export function zstdText(packed: Uint8Array): string {
  const zlib = process.getBuiltinModule?.('node:zlib') as { zstdDecompressSync?(bytes: Uint8Array): Buffer };
  if (zlib?.zstdDecompressSync) return zlib.zstdDecompressSync(packed).toString();
  throw new Error(`Node ${process.versions.node} cannot read compressed logs. Run Spillway with Node 22.15 or later.`);
}

/** The rows of a JSON Lines file. Lines that do not parse are counted in `tally`. */
export function* jsonRows(path: string, tally: { skippedLines: number }, fromByte: number = 0): Generator<Fields> {
  const unpacked = path.endsWith('.zst') ? zstdText(readFileSync(path)).split('\n') : undefined;
  for (const text of unpacked ?? fileLines(path, fromByte)) {
    const row = parseFields(text);
    if (row) yield row;
    else if (text.trim() !== '') tally.skippedLines++;
  }
}
