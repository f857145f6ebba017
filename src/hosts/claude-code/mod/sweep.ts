import { estimateTokens } from '../../../core/token-estimate.ts';
import { ask, runWhenIdle, session } from './bridge.ts';
import type { Compaction, CompactionResult, Engine, Next, SlashCommand, ToolCall } from './engine.ts';
import type { SessionRow } from './protocol.ts';

/** A compaction is the only way to change history. These instructions mark one as a sweep. */
export const SWEEP: Required<SlashCommand> = { command: 'compact', args: 'spillway:sweep' };
const FAILED = 'Nothing was swept, and the conversation is as it was. `spillway doctor` says why.';
const INACTIVE = 'Spillway is off in this session, so nothing was swept.';

/** The files whose reads were swept, until they are read again. */
const sweptFiles = new Set<unknown>();

/** The client adds each result to its call, and the tool's own record to both. */
function withoutCopies({ role, text, toolUses, toolResults, handle }: SessionRow): SessionRow {
  return {
    role,
    text,
    handle,
    toolUses: toolUses.map(({ tool_use_id, tool, input }) => ({ tool_use_id, tool, input })),
    toolResults: toolResults?.map((result) => ({
      tool_use_id: result.tool_use_id,
      text: result.text,
      isError: result.isError,
    })),
  };
}

/** Gives undefined where the summary should go ahead. A sweep that was asked for never turns into one. */
export async function sweepInstead($: Engine, compaction: Compaction): Promise<CompactionResult | undefined> {
  const { config } = session;
  const isAsked = compaction.instructions?.trim() === SWEEP.args;
  if (!config?.active) return isAsked ? { skip: INACTIVE } : undefined;
  if (!isAsked && (compaction.trigger !== 'auto' || config.settings['longSessions.mode'] !== 'auto')) return undefined;
  const {
    rows,
    files = [],
    notice = FAILED,
  } = (await ask($, 'sweep', { rows: compaction.messages.map(withoutCopies), isAsked })) ?? {};
  if (!rows) return isAsked ? { skip: notice } : undefined;
  $.ui.log(notice);
  for (const file of files) sweptFiles.add(file);
  return { messages: rows.flatMap((row) => (typeof row === 'number' ? (compaction.messages[row] ?? []) : row)) };
}

/** Answers in place of the command's own text, which is there for clients without mods, so no request is made. */
export async function onSweepCommand($: Engine): Promise<object> {
  if (session.config?.active) runWhenIdle($, SWEEP);
  return { text: session.config?.active ? 'Sweeping.' : INACTIVE, isTextDisplayOnly: true };
}

/** Reading a swept file again is a fetch-back, and is charged as one. */
export async function onRead($: Engine, call: ToolCall, next: Next<ToolCall, { text?: string }>): Promise<object> {
  const result = await next(call);
  if (!call.agentId && result.text && sweptFiles.delete(call.file_path))
    await ask($, 'reread', { callId: call.tool_use_id, tokens: estimateTokens(result.text) });
  return result;
}
