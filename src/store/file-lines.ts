import { closeSync, openSync, readSync } from 'node:fs';

const CHUNK_BYTES = 1 << 16;

/**
 * A file's lines from a byte offset on, each with its newline if it has one, and with one character for each byte.
 * JSON has the same structure read this way, and decoding text that is then thrown away would be a third of a scan.
 */
export function* byteLines(path: string, from: number = 0): Generator<string> {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let carried = '';
    for (let offset = from; ; ) {
      const chunk = buffer.toString('latin1', 0, readSync(file, buffer, 0, CHUNK_BYTES, offset));
      if (chunk === '') break;
      offset += chunk.length;
      let start = 0;
      for (let end = chunk.indexOf('\n') + 1; end > 0; end = chunk.indexOf('\n', start) + 1) {
        yield carried + chunk.slice(start, end);
        carried = '';
        start = end;
      }
      carried += chunk.slice(start);
    }
    if (carried !== '') yield carried;
  } finally {
    closeSync(file);
  }
}

/** The text that one of those lines stands for. */
export function decoded(line: string): string {
  return Buffer.from(line, 'latin1').toString();
}

/** The lines of a file of any size as text, each with its newline if it has one. */
export function* fileLines(path: string, from: number = 0): Generator<string> {
  for (const line of byteLines(path, from)) yield decoded(line);
}
