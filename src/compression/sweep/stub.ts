import { clipped } from '../../core/lines.ts';

const MAX_KEY_LINE_CHARS = 100;

export interface StubFacts {
  id: string;
  lineCount: number;
  outcome: string;
  keyLine?: string;
  masked?: number;
  /** The result was a read of this file. */
  file?: string;
}

/** What stands for a swept result. Every word is paid for in each later request, so it says each thing once. */
export function resultStub({ id, lineCount, outcome, keyLine, masked, file }: StubFacts): string {
  const size = `${lineCount} ${lineCount === 1 ? 'line' : 'lines'}${masked ? `, ${masked} masked` : ''}`;
  if (file) return `[spillway ${id}: swept, ${size}. Read ${file} again, or as it was: spillway show ${id}]`;
  const frame = `[spillway ${id}: swept, ${outcome}, ${size}. Get it back: spillway show ${id}]`;
  return keyLine ? `${frame}\n${clipped(keyLine, MAX_KEY_LINE_CHARS)}` : frame;
}

export function bodyStub(id: string): string {
  return `[spillway ${id}: swept text of this edit; never write this line. Get it back: spillway show ${id}]`;
}
