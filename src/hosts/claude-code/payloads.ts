import * as z from 'zod/mini';
import { commonFields, optionalText } from '../kit/command-hooks/payload.ts';

/** The fields of a hook payload that we read. Others are accepted. */
export const payloadSchema = z.object({
  ...commonFields(),
  error: optionalText(),
  trigger: optionalText(),
  custom_instructions: optionalText(),
  compact_summary: optionalText(),
  last_assistant_message: optionalText(),
  /** Added by our mod, which can do more than a command hook and wants a `HookAnswer`. */
  spillway_mod: z.optional(z.boolean()),
  spillway_way: z.optional(z.enum(['tool', 'file', 'shell'])),
});

export type Payload = z.infer<typeof payloadSchema>;
