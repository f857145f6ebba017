import * as z from 'zod/mini';
import type { Origin } from '../../../core/events.ts';
import { parsePayload } from '../payload.ts';

const optionalText = () => z.optional(z.nullable(z.string()));

/** The fields that we read. Others are accepted, and `tool_input` keeps every field it came with. */
const payloadSchema = () =>
  z.object({
    hook_event_name: z.string(),
    session_id: z.string(),
    cwd: z.string(),
    transcript_path: optionalText(),
    agent_id: optionalText(),
    model: optionalText(),
    prompt: optionalText(),
    source: optionalText(),
    tool_name: optionalText(),
    tool_use_id: optionalText(),
    tool_input: z.optional(z.record(z.string(), z.unknown())),
    tool_response: z.optional(z.unknown()),
    original_request_name: optionalText(),
  });

export type Payload = z.infer<ReturnType<typeof payloadSchema>>;

export interface Call {
  payload: Payload;
  origin: Origin;
  env: NodeJS.ProcessEnv;
}

/** The origin names no transcript, as the features that open one read only Claude Code's format. */
export function readCall(host: string, input: unknown, env: NodeJS.ProcessEnv): Call {
  const payload = parsePayload(payloadSchema(), input);
  const { session_id: session, cwd, agent_id: agent, model } = payload;
  return { payload, origin: { host, session, cwd, agent: agent ?? undefined, model: model ?? undefined }, env };
}

export function inputText({ tool_input: input }: Payload, name: string): string {
  return typeof input?.[name] === 'string' ? input[name] : '';
}

export function hookReply({ hook_event_name: hookEventName }: Payload, fields: Record<string, unknown>): object {
  return { hookSpecificOutput: { hookEventName, ...fields } };
}
