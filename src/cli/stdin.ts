import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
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

const IDLE_INPUT_MS = 500;

/** A shell's pipe is waited for. A program that starts us may leave its end open and never write to it. */
export async function hasInput(stdin: Readable): Promise<boolean> {
  if (isTerminal(stdin)) return false;
  const mayStayOpen = 'fd' in stdin && fstatSync(Number(stdin.fd)).isSocket();
  const signal = mayStayOpen ? AbortSignal.timeout(IDLE_INPUT_MS) : undefined;
  await Promise.race([once(stdin, 'readable', { signal }), once(stdin, 'end')]).catch(() => stdin.destroy());
  return stdin.readableLength > 0;
}

export async function saysYes(
  { stdin, stderr }: { stdin: Readable; stderr: Writable },
  question: string,
): Promise<boolean> {
  const { createInterface } = await import('node:readline');
  stderr.write(`${question} [y/N] `);
  const answers = createInterface({ input: stdin });
  const { value = '' } = await answers[Symbol.asyncIterator]().next();
  answers.close();
  return /^y(?:es)?$/i.test(value.trim());
}

export const isTerminal = (stream: Readable): boolean => 'isTTY' in stream && stream.isTTY === true;
