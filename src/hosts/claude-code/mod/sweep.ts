import { sweepsUnasked } from '../../../config/sweeps-unasked.ts';
import { estimateTokens } from '../../../core/token-estimate.ts';
import { expectCopies, tellOfSweep } from './after-compaction.ts';
import { arming, disarm, isBystander } from './arming.ts';
import { ask, runWhenIdle, session } from './bridge.ts';
import type { Compaction, CompactionResult, Engine, Next, SlashCommand, ToolCall } from './engine.ts';
import type { Answer, Ask, SessionRow } from './protocol.ts';
import { updateSavingSoon } from './status-line.ts';
import { REQUESTS_AFTER_A_MISS, type Thread, threadOf } from './threads.ts';
import { wayBack } from './way-back.ts';

/** These instructions mark a compaction as a sweep that the user asked for. */
export const SWEEP: Required<SlashCommand> = { command: 'compact', args: 'spillway:sweep' };
const FAILED = 'Nothing was swept, and the conversation is as it was. `spillway doctor` says why.';
const INACTIVE = 'Spillway is off in this session, so nothing was swept.';
const NOT_NEEDED = { skip: 'No compaction is needed.' };

/** The compaction under way must not become a summary, even if our hook fails. */
let isSweepOnly = false;

/** The client adds each result to its call, and the tool's own record to both. */
function withoutCopies({ role, text, toolUses, toolResults, handle }: SessionRow): SessionRow {
  return {
    role,
    text,
    handle,
    toolUses: toolUses.map(({ tool_use_id, tool, input }) => ({ tool_use_id, tool, input })),
    toolResults: toolResults?.map(({ tool_use_id, text, isError }) => ({ tool_use_id, text, isError })),
  };
}

async function askForSweep(
  $: Engine,
  { agentId, messages }: Compaction,
  { cause, cachedAt }: Pick<Ask<'sweep'>, 'cause' | 'cachedAt'>,
): Promise<Answer<'sweep'> & CompactionResult> {
  const thread = threadOf(agentId);
  const rows = messages.map(withoutCopies);
  const toolsUsed = rows.flatMap(({ toolUses }) => toolUses.map(({ tool }) => tool));
  const agent = { agent_type: thread.agentType ?? (agentId && 'unknown'), permission_mode: session.permissionMode };
  const [way, now] = await Promise.all([wayBack($, agent, toolsUsed), $.clock.now()]);
  const answer =
    (await ask($, 'sweep', { rows, cause, way, now, cachedAt, compactsAt: session.compactsAt }, agentId)) ?? {};
  if (!answer.rows) return answer;
  if (answer.notice) tellOfSweep($, answer.notice, agentId);
  updateSavingSoon($);
  Object.assign(thread, { sweptFiles: new Set(answer.files), isChangeDue: false });
  const swept = answer.rows.flatMap((row) => (typeof row === 'number' ? (messages[row] ?? []) : row));
  if (!agentId) expectCopies(messages, swept, cause === 'user');
  return { messages: swept };
}

/** The compaction that we brought about by lowering the threshold. It becomes a summary only if the policy says so. */
async function answerArmed(
  $: Engine,
  compaction: Compaction,
  next: Next<Compaction, CompactionResult>,
): Promise<CompactionResult> {
  const { agent, cachedAt } = arming.armed ?? {};
  if (compaction.trigger === 'precompute') return NOT_NEEDED;
  isSweepOnly = true;
  await disarm($);
  const { messages, isSummaryDue } = await askForSweep($, compaction, { cause: 'policy', cachedAt });
  isSweepOnly = false;
  if (messages) return { messages };
  threadOf(agent).requestsUntilWeighed = REQUESTS_AFTER_A_MISS;
  if (!isSummaryDue) return NOT_NEEDED;
  $.ui.log('Compacting early, as longSessions.mode is auto.');
  const summarised = await next(compaction);
  if (summarised.messages) await ask($, 'summarised', { compactsAt: session.compactsAt });
  return summarised;
}

/** Answers a compaction with a sweep where one is due. `next` summarises. A sweep never turns into that by accident. */
export async function onCompactSweep(
  $: Engine,
  compaction: Compaction,
  next: Next<Compaction, CompactionResult>,
): Promise<CompactionResult> {
  const { trigger, instructions, agentId } = compaction;
  const isAutomatic = trigger === 'auto' || trigger === 'precompute';
  if (isAutomatic && isBystander(agentId)) return NOT_NEEDED;
  if (isAutomatic && arming.armed) return answerArmed($, compaction, next);
  const { config } = session;
  const { cachedAt } = threadOf(agentId);
  if (instructions?.trim() === SWEEP.args) {
    if (!config?.active) return { skip: INACTIVE };
    const { messages, notice = FAILED } = await askForSweep($, compaction, { cause: 'user', cachedAt });
    return messages ? { messages } : { skip: notice };
  }
  const maySweep = trigger === 'auto' && config?.active && sweepsUnasked(config.settings);
  const { messages } = maySweep
    ? await askForSweep($, compaction, { cause: 'host', cachedAt })
    : { messages: undefined };
  return messages ? { messages } : next(compaction);
}

/** The client would go on to summarise. That is right only where it was going to anyway. */
export async function onCompactFailure(
  $: Engine,
  compaction: Compaction,
  next: Next<Compaction, CompactionResult>,
): Promise<CompactionResult> {
  if (!isSweepOnly && !arming.armed && compaction.instructions?.trim() !== SWEEP.args) return next(compaction);
  isSweepOnly = false;
  await disarm($).catch(() => undefined);
  return { skip: FAILED };
}

/** Answers in place of the command's own text, which is there for clients without mods, so no request is made. */
export async function onSweepCommand($: Engine): Promise<object> {
  if (session.config?.active) runWhenIdle($, SWEEP);
  return { text: session.config?.active ? 'Sweeping.' : INACTIVE, isTextDisplayOnly: true };
}

async function filesSwept($: Engine, thread: Thread): Promise<Set<unknown>> {
  const mayHaveStubs = !thread.agent && !session.isNew && session.config?.active;
  thread.sweptFiles ??= new Set(mayHaveStubs ? (await ask($, 'sweptFiles', {}))?.files : []);
  return thread.sweptFiles;
}

/** Reading a swept file again is a fetch-back, and is charged as one. Until then, the file cannot be written over. */
export async function onFileCall(
  $: Engine,
  call: ToolCall,
  next: Next<ToolCall, { text?: string; deny?: string }>,
): Promise<object> {
  const files = await filesSwept($, threadOf(call.agentId));
  if (!files.has(call.file_path)) return next(call);
  if (call.tool === 'Write')
    return {
      deny: 'Not done: the text of this file has been swept from your context. Read it again, whole, before you replace it, or use Edit.',
    };
  const result = await next(call);
  if (result.deny !== undefined || call.offset !== undefined || call.limit !== undefined) return result;
  files.delete(call.file_path);
  await ask($, 'reread', { callId: call.tool_use_id, tokens: estimateTokens(result.text ?? '') }, call.agentId);
  return result;
}
