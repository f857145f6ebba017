import type { Message } from '../../sessions/message.ts';
import type { ContextRows } from './context-rows.ts';
import type { SessionRow, SweptRow } from './mod/protocol.ts';
import { toToolCall } from './tool-calls.ts';

/** By call id. */
export interface Replacements {
  results: Map<string, string>;
  inputs: Map<string, Record<string, unknown>>;
}

/** The rows of one message, by their places. */
type Group = [place: number, row: SessionRow][];

/** The client gives each block of a reply a row, and a quick result may come between two calls of one reply. */
function groupsOf(rows: readonly SessionRow[]): Group[] {
  const groups: Group[] = [];
  const unanswered = new Set<string>();
  let reply: Group | undefined;
  for (const [place, row] of rows.entries()) {
    if (row.role === 'assistant') {
      if (!reply) groups.push([]);
      reply ??= groups.at(-1);
      reply?.push([place, row]);
      for (const use of row.toolUses) unanswered.add(use.tool_use_id);
    } else {
      groups.push([[place, row]]);
      for (const result of row.toolResults ?? []) unanswered.delete(result.tool_use_id);
      if (!row.toolResults?.length) unanswered.clear();
      if (unanswered.size === 0) reply = undefined;
    }
  }
  return groups;
}

function joined(group: Group): SessionRow {
  const rows = group.map(([, row]) => row);
  const toolResults = rows.flatMap((row) => row.toolResults ?? []);
  return {
    role: rows[0]?.role ?? 'assistant',
    text: rows.flatMap(({ text }) => text || []).join('\n\n'),
    toolUses: rows.flatMap(({ toolUses }) => toolUses),
    ...(toolResults.length > 0 && { toolResults }),
  };
}

export function conversationOf(rows: readonly SessionRow[]): Message[] {
  return groupsOf(rows)
    .map(joined)
    .map(({ role, text, toolUses, toolResults = [] }) => ({
      role,
      text,
      calls: toolUses.map(({ tool_use_id: id, tool: name, input }) => toToolCall(id, name, input)),
      results: toolResults.map(({ tool_use_id: callId, ...result }) => ({ callId, ...result })),
    }));
}

function withStubs(row: SessionRow, { results, inputs }: Replacements): SessionRow {
  return {
    ...row,
    toolUses: row.toolUses.map((use) => ({ ...use, input: inputs.get(use.tool_use_id) ?? use.input })),
    toolResults: row.toolResults?.map((result) => ({
      ...result,
      text: results.get(result.tool_use_id) ?? result.text,
    })),
  };
}

/** Everything that a sweep promises to leave as it is, in order. */
function outline(rows: readonly SessionRow[]): string {
  const parts = conversationOf(rows).flatMap(({ role, text, calls, results }) => [
    ...(text === '' ? [] : [role, text]),
    ...calls.flatMap(({ id, name, input }) => [id, name, Object.keys(input)]),
    ...results.flatMap(({ callId, isError }) => [callId, isError]),
  ]);
  return JSON.stringify(parts);
}

function validate(before: readonly SessionRow[], swept: readonly SweptRow[]): void {
  const after = swept.flatMap((row) => (typeof row === 'number' ? (before[row] ?? []) : row));
  const sizeOf = (rows: readonly SessionRow[]): number => JSON.stringify(conversationOf(rows)).length;
  if (outline(after) !== outline(before)) throw new Error('the swept conversation lost or moved a message');
  if (sizeOf(after) >= sizeOf(before)) throw new Error('the swept conversation is no shorter');
}

/** A reply without its thinking. Its calls must stay in one row: 2.1.310 loses the results of calls built apart. */
function rebuiltReply(group: Group, replacements: Replacements, fixedReplies: ReadonlySet<string>): SweptRow[] {
  const firstCall = group.findIndex(([, row]) => row.toolUses.length > 0);
  const alone = group.slice(0, firstCall < 0 ? undefined : firstCall);
  const isFixed = (row: SessionRow): boolean => fixedReplies.has(row.handle ?? '');
  const split = alone.findLastIndex(([, row]) => isFixed(row)) + 1;
  const head = group.slice(0, split).map(([place, row]) => (isFixed(row) ? place : joined([[place, row]])));
  return [...head, withStubs(joined(group.slice(split)), replacements)].filter(
    (row) => typeof row === 'number' || row.text !== '' || row.toolUses.length > 0,
  );
}

/**
 * The conversation with its stubs in. From the first swept call on, replies and results are rebuilt: the API refuses
 * thinking that follows a change, and on a resume the client links a kept row back to the history before the sweep. A row
 * keeps its place where the client hangs something on it unseen, such as a skill's text or an image.
 */
export function sweptRows(
  rows: readonly SessionRow[],
  replacements: Replacements,
  { fixedReplies, plainResults }: Pick<ContextRows, 'fixedReplies' | 'plainResults'>,
): SweptRow[] {
  const groups = groupsOf(rows);
  const firstSwept = groups.findIndex((group) =>
    joined(group).toolUses.some(({ tool_use_id: id }) => replacements.results.has(id) || replacements.inputs.has(id)),
  );
  const swept = groups.flatMap((group, at): SweptRow[] => {
    const row = joined(group);
    if (at >= firstSwept && row.role === 'assistant') return rebuiltReply(group, replacements, fixedReplies);
    const isPlain = row.toolResults?.every(({ tool_use_id }) => plainResults.has(tool_use_id));
    return at >= firstSwept && isPlain ? [withStubs(row, replacements)] : group.map(([place]) => place);
  });
  validate(rows, swept);
  return swept;
}
