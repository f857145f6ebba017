import type { Runtime } from '../../config/runtime.ts';
import type { HostCall } from '../../core/host.ts';
import { guardCall } from '../kit/guard-store.ts';
import { type EventBase, rewriteInPlace, withoutWrapping } from '../kit/in-process.ts';
import type { ToolCallEvent, ToolResultEvent } from './api.ts';
import { unpack } from './tool-results.ts';

export const refusal = (reason: string): object => ({ block: true, reason });

export function beforeCall(
  base: EventBase,
  call: ToolCallEvent,
  env: NodeJS.ProcessEnv,
): HostCall<Runtime> | undefined {
  const { toolName: tool, toolCallId, parentToolCallId, input } = call;
  const rewrite = tool === 'bash' && !parentToolCallId ? rewriteInPlace(base, toolCallId, input) : undefined;
  return guardCall(rewrite, { origin: () => base.origin, tool, input, refuse: refusal }, env);
}

export function afterCall(base: EventBase, event: ToolResultEvent): HostCall<Runtime> | undefined {
  const unpacked = event.parentToolCallId ? undefined : unpack(event);
  if (!unpacked) return undefined;
  // pi drops the structured result unless it is given back.
  const replacement = (text: string): object => ({
    content: [{ type: 'text', text }],
    structuredContent: event.structuredContent,
  });
  return {
    event: { kind: 'after-tool', ...base, callId: event.toolCallId, result: withoutWrapping(unpacked) },
    reply(decision) {
      if (decision.kind === 'replace') return replacement(unpacked.wrap(decision.text));
      return decision.kind === 'page' ? replacement(`${decision.text}\n\n${decision.warning}`) : undefined;
    },
  };
}
