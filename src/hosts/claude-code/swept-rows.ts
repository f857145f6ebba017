import type { Message } from '../../core/conversation.ts';
import type { SessionRow, SweptRow } from './mod/long-sessions/protocol.ts';

/** By call id. */
export interface Replacements {
  results: Map<string, string>;
  inputs: Map<string, Record<string, unknown>>;
}

/** The client gives each block of a reply a row of its own. */
export function conversationOf(rows: readonly SessionRow[]): Message[] {
  const messages: Message[] = [];
  for (const { role, text, toolUses, toolResults = [] } of rows) {
    const calls = toolUses.map(({ tool_use_id: id, tool: name, input }) => ({ id, name, input }));
    const results = toolResults.map(({ tool_use_id: callId, ...result }) => ({ callId, ...result }));
    const previous = messages.at(-1);
    if (role === 'assistant' && previous?.role === 'assistant') previous.calls.push(...calls);
    else messages.push({ role, text, calls, results });
  }
  return messages;
}

function rebuilt({ role, text, toolUses, toolResults }: SessionRow, { results, inputs }: Replacements): SessionRow {
  return {
    role,
    text,
    toolUses: toolUses.map((use) => ({ ...use, input: inputs.get(use.tool_use_id) ?? use.input })),
    toolResults: toolResults?.map((result) => ({ ...result, text: results.get(result.tool_use_id) ?? result.text })),
  };
}

/** Everything that a sweep promises to leave as it is, in order. */
function outline(rows: readonly SessionRow[]): string {
  const parts = rows.flatMap(({ role, text, toolUses, toolResults = [] }) => [
    ...(text === '' ? [] : [role, text]),
    ...toolUses.flatMap((use) => [use.tool_use_id, use.tool, Object.keys(use.input)]),
    ...toolResults.flatMap((result) => [result.tool_use_id, result.isError]),
  ]);
  return JSON.stringify(parts);
}

function validate(before: readonly SessionRow[], swept: readonly SweptRow[]): void {
  const after = swept.flatMap((row) => (typeof row === 'number' ? (before[row] ?? []) : row));
  if (outline(after) !== outline(before)) throw new Error('the swept conversation lost or moved a message');
  if (JSON.stringify(after).length >= JSON.stringify(before).length)
    throw new Error('the swept conversation is no shorter');
}

/**
 * The conversation with its stubs in. Rows are kept by their place wherever they can be, because the client then keeps
 * what hangs on them unseen, such as a skill's text. The API refuses thinking that follows a change, so that goes.
 */
export function sweptRows(
  rows: readonly SessionRow[],
  replacements: Replacements,
  plainReplies: ReadonlySet<string>,
): SweptRow[] {
  const isChanged = ({ toolUses, toolResults = [] }: SessionRow): boolean =>
    toolUses.some(({ tool_use_id }) => replacements.inputs.has(tool_use_id)) ||
    toolResults.some(({ tool_use_id }) => replacements.results.has(tool_use_id));
  const firstChange = rows.findIndex(isChanged);
  // A changed call is rebuilt as a reply of its own, which the thinking just before it was not signed for.
  const lastKept = rows.findLastIndex(({ role }, at) => at <= firstChange && role === 'user');
  const swept = rows.flatMap((row, at): SweptRow[] => {
    const mayThink = at > lastKept && row.role === 'assistant' && !plainReplies.has(row.handle ?? '');
    if (!mayThink && !isChanged(row)) return [at];
    return mayThink && row.text === '' && row.toolUses.length === 0 ? [] : [rebuilt(row, replacements)];
  });
  validate(rows, swept);
  return swept;
}
