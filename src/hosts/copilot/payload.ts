import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Origin } from '../../core/events.ts';
import { optionalText, parsePayload } from '../kit/command-hooks/payload.ts';
import { sessionsFolder } from './folders.ts';

/** The fields that we read. A payload does not name its event, which shows in the fields that it has. */
const payloadSchema = () =>
  z.object({
    sessionId: z.string(),
    cwd: z.string(),
    agentId: optionalText(),
    parentAgentId: optionalText(),
    source: optionalText(),
    prompt: optionalText(),
    reason: optionalText(),
    toolName: optionalText(),
    toolArgs: z.optional(z.unknown()),
    toolResult: z.optional(z.object({ resultType: z.string(), textResultForLlm: z.string() })),
  });

export interface Call {
  payload: z.infer<ReturnType<typeof payloadSchema>>;
  /** The tool's arguments. Those of a patch are one text, which is under `input` here. */
  args: Record<string, unknown>;
  origin: Origin;
  env: NodeJS.ProcessEnv;
}

export function readCall(input: unknown, env: NodeJS.ProcessEnv): Call {
  const payload = parsePayload(payloadSchema(), input);
  const { sessionId, cwd, agentId: agent, parentAgentId, toolArgs } = payload;
  const args = typeof toolArgs === 'string' ? { input: toolArgs } : Object(toolArgs);
  // A subagent's `sessionId` is its own id.
  const session = parentAgentId ?? sessionId;
  const folder = join(sessionsFolder(env), session);
  const hostCopies = existsSync(folder) ? [folder] : undefined;
  return { payload, args, origin: { host: 'copilot', session, cwd, agent, hostCopies }, env };
}
