import type { Stubs } from '../../compression/sweep/sweep.ts';
import type { PresentContext } from '../../sessions/conversation.ts';
import type { Message } from '../../sessions/message.ts';
import { joinTexts } from '../../sessions/message.ts';
import type { SessionRow, SweptRow } from './mod/protocol.ts';
import { toToolCall } from './tool-calls.ts';

/** From Opus 5.5 on, the client asks for a reply's prose between calls as thinking, and for its reasoning not at all. */
const THINKS_ALOUD = /claude-(?:3|[a-z]+-(?:4|5(?!-[5-9]\b)))/;
/** Longer text is a summary of reasoning, which a user can ask the client for. */
const MAX_PROSE_CHARS = 1000;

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

/** Adds what only the transcript shows of each result. One that it does not hold yet may have anything hanging on it. */
export function withRecordedFacts(messages: readonly Message[], recorded: readonly Message[]): Message[] {
  const known = new Map(recorded.flatMap(({ results }) => results).map((result) => [result.callId, result]));
  return messages.map((message) => ({
    ...message,
    results: message.results.map((result) => {
      const { isPinned, images } = known.get(result.callId) ?? { isPinned: true, images: undefined };
      return { ...result, isPinned, images };
    }),
  }));
}

function withStubs(row: SessionRow, { results, inputs }: Stubs): SessionRow {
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
  if (outline(after) !== outline(before)) throw new Error('the swept conversation lost or moved a message');
}

/** The prose that arrived in thinking blocks, by the id of the first call that it led up to. */
function proseInThinking({ messages, model }: PresentContext): Map<string | undefined, string> {
  const prose = messages.flatMap(({ text, calls: [call], thinking, usage }) => {
    const isProse = text === '' && !THINKS_ALOUD.test(usage?.model ?? model ?? '');
    return call && isProse && thinking?.text && thinking.text.length <= MAX_PROSE_CHARS
      ? [[call.id, thinking.text] as const]
      : [];
  });
  return new Map(prose);
}

/** A reply without its thinking. Its calls must stay in one row: 2.1.310 loses the results of calls built apart. */
function rebuiltReply(group: Group, stubs: Stubs, fixedReplies: ReadonlySet<string>): SweptRow[] {
  const firstCall = group.findIndex(([, row]) => row.toolUses.length > 0);
  const alone = group.slice(0, firstCall < 0 ? undefined : firstCall);
  const isFixed = (row: SessionRow): boolean => fixedReplies.has(row.handle ?? '');
  const split = alone.findLastIndex(([, row]) => isFixed(row)) + 1;
  const head = group.slice(0, split).map(([place, row]) => (isFixed(row) ? place : joined([[place, row]])));
  return [...head, withStubs(joined(group.slice(split)), stubs)].filter(
    (row) => typeof row === 'number' || row.text !== '' || row.toolUses.length > 0,
  );
}

/**
 * The conversation with its stubs in and its thinking out. Every reply and result is rebuilt: the API refuses thinking
 * that follows a change, and on a resume the client links a kept row back to the history before the sweep. A row keeps
 * its place where the client hangs something on it unseen, such as a skill's text or an image.
 */
export function sweptRows(rows: readonly SessionRow[], stubs: Stubs, recorded: PresentContext): SweptRow[] {
  const fixedReplies = new Set(recorded.messages.flatMap(({ pinnedParts = [] }) => pinnedParts));
  const plain = recorded.messages.flatMap(({ results }) =>
    results.filter(({ callId, isPinned, images }) => !isPinned && (!images || stubs.results.has(callId))),
  );
  const plainResults = new Set(plain.map(({ callId }) => callId));
  const swept = groupsOf(rows).flatMap((group): SweptRow[] => {
    const row = joined(group);
    if (row.role === 'assistant') return rebuiltReply(group, stubs, fixedReplies);
    const isPlain = row.toolResults?.every(({ tool_use_id }) => plainResults.has(tool_use_id));
    return isPlain ? [withStubs(row, stubs)] : group.map(([place]) => place);
  });
  validate(rows, swept);
  const prose = proseInThinking(recorded);
  return swept.map((row) =>
    typeof row === 'number'
      ? row
      : { ...row, text: joinTexts([prose.get(row.toolUses[0]?.tool_use_id) ?? '', row.text]) },
  );
}
