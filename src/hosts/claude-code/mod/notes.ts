import { ask, session } from './bridge.ts';
import { replacedThreshold } from './early-summary.ts';
import type { AppendedRow, Compaction, Engine, Next } from './engine.ts';
import { type Thread, threadOf } from './threads.ts';
import { wayBack } from './way-back.ts';

/** Call when a compaction starts. By the time its summary is appended, the client no longer shows these. */
export function expectSummary({ agentId, trigger, messages }: Compaction): void {
  threadOf(agentId).compaction = {
    lastRow: messages.at(-1)?.handle,
    toolsUsed: messages.flatMap(({ toolUses }) => toolUses.map(({ tool }) => tool)),
    usualThreshold: trigger === 'auto' ? replacedThreshold() : undefined,
  };
}

async function notesFor($: Engine, { agent, compaction }: Thread): Promise<string | undefined> {
  const { toolsUsed = [], ...facts } = compaction ?? {};
  const type = agent && ((await $.agent.list()).find(({ id }) => id === agent)?.type ?? 'unknown');
  const asker = { agent_type: type, permission_mode: session.permissionMode };
  return (await ask($, 'notes', { ...facts, way: await wayBack($, asker, toolsUsed) }, agent))?.text;
}

/** Adds our notes to the row that holds the client's summary, which is the first user row after its boundary. */
export async function onSummaryRow($: Engine, row: AppendedRow, next: Next<AppendedRow, object>): Promise<object> {
  const { message } = row;
  const thread = threadOf(row.agentId);
  if (message.name === 'compact_boundary') thread.isSummaryNext = true;
  if (message.role !== 'user' || !thread.isSummaryNext || !session.config?.active) return next(row);
  thread.isSummaryNext = false;
  const text = await notesFor($, thread);
  thread.compaction = undefined;
  return next(text ? { ...row, message: { ...message, content: [...message.content, { type: 'text', text }] } } : row);
}
