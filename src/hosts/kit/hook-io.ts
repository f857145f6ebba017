import { readSync, writeSync } from 'node:fs';
import { MAX_PAYLOAD_BYTES } from '../../core/limits.ts';
import { hasCode } from '../../core/user-error.ts';

const CHUNK_BYTES = 64 * 1024;

// Node's stream objects cost a quarter of a hook's start-up, so hooks use the descriptors, which may be non-blocking.
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (!hasCode(error, 'EAGAIN')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readInput(): string {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MAX_PAYLOAD_BYTES; ) {
    const bytes = whenReady(() => readSync(0, chunk));
    if (bytes === 0) return new TextDecoder().decode(Buffer.concat(chunks));
    chunks.push(Buffer.from(chunk.subarray(0, bytes)));
    total += bytes;
  }
  throw new Error(`the payload is over the limit of ${MAX_PAYLOAD_BYTES} bytes`);
}

export function readPayload(): unknown {
  return parseJsonPayload(readInput());
}

export function parseJsonPayload(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the payload, which may hold a secret.
    throw new Error(`the payload of ${text.length} characters is not JSON`);
  }
}

/** A string goes out as it is, for the hooks whose output a host takes as plain text. */
export function writeReply(reply: unknown): void {
  const bytes = Buffer.from(typeof reply === 'string' ? reply : JSON.stringify(reply));
  for (let written = 0; written < bytes.length; ) written += whenReady(() => writeSync(1, bytes, written));
}
