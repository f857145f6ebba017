import { hookReply } from '../kit/command-hooks/payload.ts';
import type { Payload } from './payloads.ts';

/** The client wraps added context in these tags, so stored text must not be able to close or open them. */
export function asPlainContext(text: string): string {
  return text.replace(/<(?=\s*\/?\s*system-reminder)/gi, '‹');
}

export function contextReply(payload: Payload, text: string, fields: Record<string, unknown> = {}): object | undefined {
  return text ? hookReply(payload, { ...fields, additionalContext: asPlainContext(text) }) : undefined;
}
