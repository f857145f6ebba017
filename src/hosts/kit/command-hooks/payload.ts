import * as z from 'zod/mini';
import type { Origin, SessionStartEvent } from '../../../core/events.ts';

const START_SOURCES = ['startup', 'resume', 'clear', 'compact'] as const;

/** Hosts send null for what they lack, or leave it out. */
export const optionalText = () =>
  z.pipe(
    z.nullish(z.string()),
    z.transform((text) => text ?? undefined),
  );

/** What every host with command hooks sends. `tool_input` keeps every field it came with. */
export const commonFields = () => ({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  transcript_path: optionalText(),
  agent_id: optionalText(),
  model: z.optional(z.unknown()),
  prompt: optionalText(),
  source: optionalText(),
  tool_name: optionalText(),
  tool_use_id: optionalText(),
  tool_input: z.optional(z.record(z.string(), z.unknown())),
  tool_response: z.optional(z.unknown()),
});

/** The fields that we read. Others are accepted. */
const payloadSchema = () => z.object({ ...commonFields(), original_request_name: optionalText() });

export type Payload = z.infer<ReturnType<typeof payloadSchema>>;
export type CommonPayload = Omit<Payload, 'original_request_name'>;

export interface Call<Fields = Payload> {
  payload: Fields;
  origin: Origin;
  env: NodeJS.ProcessEnv;
}

export function readOrigin(host: string, { session_id: session, cwd, agent_id: agent, model }: CommonPayload): Origin {
  return { host, session, cwd, agent, model: typeof model === 'string' ? model : undefined };
}

/** The origin names no transcript, as only Claude Code's is read while its session runs. `copiesOf` says where it may be kept. */
export function readCall(
  host: string,
  input: unknown,
  env: NodeJS.ProcessEnv,
  copiesOf: (transcript: string | undefined) => string[] | undefined,
): Call {
  const payload = parsePayload(payloadSchema(), input);
  const hostCopies = payload.agent_id ? undefined : copiesOf(payload.transcript_path);
  return { payload, origin: { ...readOrigin(host, payload), hostCopies }, env };
}

export function startSource({ source }: CommonPayload): SessionStartEvent['source'] | undefined {
  return START_SOURCES.find((each) => each === source);
}

export function inputText({ tool_input: input }: CommonPayload, name: string): string {
  return typeof input?.[name] === 'string' ? input[name] : '';
}

export function hookReply({ hook_event_name: hookEventName }: CommonPayload, fields: Record<string, unknown>): object {
  return { hookSpecificOutput: { hookEventName, ...fields } };
}

/** Checks a host's payload. The error names the fields at fault and none of their values. */
export function parsePayload<Value>(schema: z.ZodMiniType<Value>, payload: unknown): Value {
  const { data, error } = z.safeParse(schema, payload);
  if (!error) return data;
  const fields = error.issues.map(({ path }) => path.join('.') || 'the top level');
  throw new Error(`the payload has an unexpected shape at ${fields.join(', ')}`);
}
