import type { Runtime } from '../../config/runtime.ts';
import type { AfterToolEvent } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import { guardCall } from '../kit/guard-store.ts';
import { withoutWrapping } from '../kit/in-process.ts';
import type { ToolCallEvent, ToolResultEvent } from './api.ts';
import { unpack } from './tool-results.ts';

export type EventBase = Pick<AfterToolEvent, 'origin' | 'can'>;

export const refusal = (reason: string): object => ({ block: true, reason });

function rewriting(base: EventBase, call: ToolCallEvent): HostCall<Runtime> | undefined {
  const { toolName, toolCallId: callId, parentToolCallId, input } = call;
  if (toolName !== 'bash' || parentToolCallId || typeof input.command !== 'string') return undefined;
  return {
    event: { kind: 'before-tool', ...base, callId, command: input.command, background: false },
    reply(decision) {
      if (decision.kind === 'rewrite') input.command = decision.command;
    },
  };
}

export function beforeCall(
  base: EventBase,
  call: ToolCallEvent,
  env: NodeJS.ProcessEnv,
): HostCall<Runtime> | undefined {
  const { toolName: tool, input } = call;
  return guardCall(rewriting(base, call), { origin: () => base.origin, tool, input, refuse: refusal }, env);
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
