import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { MAX_OUTPUT_BYTES } from '../core/limits.ts';

/** How much of an output that is over the limit is taken from its start. The rest is taken from its end. */
export const HEAD_BYTES = MAX_OUTPUT_BYTES * 0.75;
const TAIL_BYTES = MAX_OUTPUT_BYTES - HEAD_BYTES;

export interface FileOutput {
  text: string;
  bytes: number;
  /** Set when the file was over the limit. */
  partial?: string;
}

function readInto(buffer: Buffer, path: string, start: number): number {
  const descriptor = openSync(path, 'r');
  try {
    return readSync(descriptor, buffer, 0, buffer.length, start);
  } finally {
    closeSync(descriptor);
  }
}

export function readSlice(path: string, start: number, length: number): string {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.toString('utf8', 0, readInto(buffer, path, start));
}

/** Reads the file in which a command's output was kept. Of a huge one it takes both ends, where the news is. */
export function readOutputFile(path: string): FileOutput {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  const bytes = stats.size;
  if (bytes <= MAX_OUTPUT_BYTES) return { text: readSlice(path, 0, bytes), bytes };
  const partial = `over the size limit of ${MAX_OUTPUT_BYTES / 2 ** 20} MB, so the middle is not stored`;
  // One buffer, as joining two strings would copy them both.
  const gap = `\n[spillway: ${partial}]\n`;
  const ends = Buffer.alloc(MAX_OUTPUT_BYTES + gap.length);
  readInto(ends.subarray(0, HEAD_BYTES), path, 0);
  ends.write(gap, HEAD_BYTES);
  readInto(ends.subarray(-TAIL_BYTES), path, bytes - TAIL_BYTES);
  return { text: ends.toString(), bytes, partial };
}
