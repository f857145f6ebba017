import { clipped } from '../../core/lines.ts';

const MAX_KEY_LINE_CHARS = 100;
const STUB_LINE = /^[ \t]*\[spillway [a-z0-9]{8}: swept\b.*\][ \t\r]*$/m;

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

/** A model that has seen stubs in its own earlier edits may write one into a file. */
export function writesStub(input: Record<string, unknown>): boolean {
  const edits = Array.isArray(input.edits) ? input.edits : [input];
  const bodies = edits.flatMap((edit) => [edit?.content, edit?.new_string]);
  return bodies.some((body) => typeof body === 'string' && body.includes('[spillway ') && STUB_LINE.test(body));
}
