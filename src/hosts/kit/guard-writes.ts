import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import { challengeCall } from '../../core/write-guard.ts';

export interface GuardedCall {
  /** Called only for a call that a guard must look into. */
  origin(): Origin;
  tool?: string;
  input: Record<string, unknown>;
  /** The host's reply that stops the call and tells the model why. */
  refuse(reason: string): unknown;
}

/** Adds the check for masks and stubs to whatever else is done before a call. */
export function guardWrites(
  exchange: HostCall<Runtime> | undefined,
  { origin, tool = '', input, refuse }: GuardedCall,
): HostCall<Runtime> | undefined {
  const found = challengeCall(tool, input);
  if (!found) return exchange;
  const otherwise = exchange ?? { task: 'write-guard', origin: origin(), run: () => undefined };
  return { ...otherwise, challenge: { key: found.key, refuse: () => refuse(found.reason) } };
}
