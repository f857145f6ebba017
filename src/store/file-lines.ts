import { closeSync, openSync, readSync } from 'node:fs';

const CHUNK_BYTES = 1 << 20;
const NEWLINE = 0x0a;

interface FileLine {
  text: string;
  /** The byte offset just past the line and its newline: where a later read can go on. */
  end: number;
  /** False for a last line with no newline, which its writer may not have finished. */
  isComplete: boolean;
}

/** The lines of a file of any size from a byte offset on, holding one chunk and one line at a time. */
export function* fileLines(path: string, from: number = 0): Generator<FileLine> {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let carried: Buffer[] = [];
    let offset = from;
    for (;;) {
      const chunk = buffer.subarray(0, readSync(file, buffer, 0, CHUNK_BYTES, offset));
      if (chunk.length === 0) break;
      let start = 0;
      for (let stop = chunk.indexOf(NEWLINE); stop !== -1; stop = chunk.indexOf(NEWLINE, start)) {
        const last = chunk.subarray(start, stop);
        const line = carried.length > 0 ? Buffer.concat([...carried, last]) : last;
        carried = [];
        start = stop + 1;
        yield { text: line.toString(), end: offset + start, isComplete: true };
      }
      if (start < chunk.length) carried.push(Buffer.from(chunk.subarray(start)));
      offset += chunk.length;
    }
    if (carried.length > 0) yield { text: Buffer.concat(carried).toString(), end: offset, isComplete: false };
  } finally {
    closeSync(file);
  }
}
