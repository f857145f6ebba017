import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { Exchange } from '../../core/host.ts';
import { challengeWrite } from '../../core/write-guard.ts';
import { writeOfInput } from './tool-writes.ts';

interface WritingCall {
  /** Called only for a write that is challenged. */
  origin(): Origin;
  input: Record<string, unknown>;
  /** The host's reply that stops the call and tells the model why. */
  refuse(reason: string): unknown;
}

/** Adds the check for masks and stubs to whatever else is done before a call of a write, edit, patch or shell tool. */
export function guardWrites(
  exchange: Exchange<Runtime> | undefined,
  { origin, input, refuse }: WritingCall,
): Exchange<Runtime> | undefined {
  const found = challengeWrite(writeOfInput(input));
  if (!found) return exchange;
  const otherwise = exchange ?? { event: { kind: 'idle', origin: origin() }, reply: () => undefined };
  return { ...otherwise, challenge: { key: found.key, refuse: () => refuse(found.reason) } };
}
