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

export function readSlice(path: string, start: number, length: number): string {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** Reads the file in which a command's output was kept. Of a huge one it takes both ends, where the news is. */
export function readOutputFile(path: string): FileOutput {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  const bytes = stats.size;
  if (bytes <= MAX_OUTPUT_BYTES) return { text: readSlice(path, 0, bytes), bytes };
  const partial = `over the size limit of ${MAX_OUTPUT_BYTES / 2 ** 20} MB, so the middle is not stored`;
  const head = readSlice(path, 0, HEAD_BYTES);
  return {
    text: `${head}\n[spillway: ${partial}]\n${readSlice(path, bytes - TAIL_BYTES, TAIL_BYTES)}`,
    bytes,
    partial,
  };
}
