import { clipped } from '../../core/lines.ts';
import type { Message } from '../../sessions/message.ts';

// Every word of a stub is paid for in each later request, and a sweep leaves hundreds of them.

const MAX_SUBJECT_CHARS = 40;
const MAX_REASON_CHARS = 120;
const STUB = /\[spillway [a-z0-9]{8}: swept\b/;

export interface StubFacts {
  id: string;
  /** The command, pattern or address of the call. */
  subject: string;
  /** The file that it was about, whose end says more than its start. */
  path?: string;
  notes: readonly (string | false | undefined)[];
  /** Why it failed, in one of its own lines. */
  reason?: string;
}

export function resultStub({ id, subject, path, notes, reason }: StubFacts): string {
  const about = clipped(path?.split(/[\\/]/).slice(-2).join('/') ?? subject, MAX_SUBJECT_CHARS);
  const frame = `[spillway ${id}: swept ${[about, ...notes].filter(Boolean).join(', ')}]`;
  return reason ? `${frame}\n${clipped(reason, MAX_REASON_CHARS)}` : frame;
}

export function inputStub(id: string): string {
  return `[spillway ${id}: swept text]`;
}

/** The files whose text the agent last saw or wrote in something that is now a stub. */
export function sweptFiles(messages: readonly Message[]): string[] {
  const results = new Map(messages.flatMap((message) => message.results).map((result) => [result.callId, result]));
  const files = new Set<string>();
  for (const { id, kind, path, body = '', isRanged, input } of messages.flatMap(({ calls }) => calls)) {
    const result = results.get(id);
    if (path === undefined || !result || result.isError) continue;
    if (STUB.test(kind === 'read' ? result.text.slice(0, 30) : body)) files.add(path);
    else if (kind === 'read' ? !isRanged : input.content === body) files.delete(path);
  }
  return [...files];
}
