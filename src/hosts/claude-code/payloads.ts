import * as z from 'zod/mini';

const optionalText = () => z.optional(z.nullable(z.string()));

/** The fields of a hook payload that we read. Others are accepted, and `tool_input` keeps every field it came with. */
export const payloadSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  transcript_path: optionalText(),
  agent_id: optionalText(),
  model: z.optional(z.unknown()),
  tool_name: z.optional(z.string()),
  tool_use_id: z.optional(z.string()),
  tool_input: z.optional(z.record(z.string(), z.unknown())),
  tool_response: z.optional(z.unknown()),
  error: optionalText(),
  prompt: optionalText(),
  source: optionalText(),
  trigger: optionalText(),
  custom_instructions: optionalText(),
  compact_summary: optionalText(),
  last_assistant_message: optionalText(),
  /** Added by our mod, which can do more than a command hook and wants a `HookAnswer`. */
  spillway_mod: z.optional(z.boolean()),
  spillway_way: z.optional(z.enum(['tool', 'file', 'shell'])),
});

export type Payload = z.infer<typeof payloadSchema>;
