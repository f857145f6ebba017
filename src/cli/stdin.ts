import type { Readable } from 'node:stream';
import { UserError } from '../core/user-error.ts';

/** Reads standard input to its end, and refuses as soon as it passes `maxBytes`. */
export async function readStdin(stdin: Readable, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stdin) {
    bytes += chunk.length;
    if (bytes > maxBytes)
      throw new UserError(`The input is over the limit of ${maxBytes.toLocaleString('en-US')} bytes.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
