import { type Fetched, fetchWithin } from '../../artifacts/fetch.ts';
import { sessionReach } from '../../artifacts/reach.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { UserError } from '../../core/user-error.ts';
import { despiteFaults } from '../../store/faults.ts';
import { chargeOwnRead } from './charge-read.ts';

interface FetchCall {
  callId?: string;
  toolName: string;
  input: unknown;
}

/** Serves a call of the tool that a host's plugin gives the model to get hidden text back, and charges for it. */
export async function fetchBack(
  runtime: Runtime,
  origin: Origin,
  call: FetchCall,
): Promise<Fetched & { isError?: boolean }> {
  try {
    const { text, image } = await fetchWithin(runtime, sessionReach(runtime, origin.session), call.input);
    const result = { toolName: call.toolName, subject: JSON.stringify(call.input), text };
    despiteFaults(runtime.home, 'ledger', () => chargeOwnRead('fetch-back', { ...call, origin, result }, runtime));
    return { text, image };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { text: error.message, isError: true };
  }
}
