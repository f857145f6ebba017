import { type ArtifactInfo, CONVERSATION_RULE } from '../../artifacts/index-log.ts';
import { onlyReadsStore } from '../../artifacts/own-read.ts';
import { callStore } from '../../artifacts/store-call.ts';
import { storeText } from '../../artifacts/store-text.ts';
import { clipped } from '../../core/lines.ts';
import { groupedBy } from '../../core/lists.ts';
import type { ToolCall } from '../../sessions/message.ts';
import type { Situation } from '../situation.ts';

/** In place of a rule's name, on a call that was stored because the context was about to lose it. */
const CALL_RULE = 'compaction';
/** A shorter input stands whole in its result's subject. */
const LONG_INPUT_CHARS = 400;
const LISTED_CALL_CHARS = 200;

interface StoredCall {
  result: ArtifactInfo;
  input?: ArtifactInfo;
  images: ArtifactInfo[];
}

export interface StoredHistory {
  /** The artifact that holds what was said, and names each call's artifacts. */
  id: string;
  /** By call id. */
  calls: Map<string, StoredCall>;
  /** There was no time for the oldest calls. */
  isPartial: boolean;
}

/** One field is kept exactly as it was written. Several are labelled, so that an edit has its old text and its new. */
function longInput({ kind, path, input }: ToolCall): string | undefined {
  const fields = Object.entries(input)
    .filter(([, value]) => value !== path && typeof value !== 'boolean')
    .map(([name, value]) => ({ name, text: typeof value === 'string' ? value : JSON.stringify(value, null, 1) }))
    .filter(({ text }) => kind === 'edit' || text?.length >= LONG_INPUT_CHARS);
  return fields.length > 1 ? fields.map(({ name, text }) => `[${name}]\n${text}`).join('\n') : fields[0]?.text;
}

function callLine({ result, input, images }: StoredCall): string {
  const others = [...(input ? [`input ${input.id}`] : []), ...images.map(({ id }) => `image ${id}`)];
  return `[${[`${result.tool} ${result.id}`, ...others].join(', ')}] ${clipped(result.subject, LISTED_CALL_CHARS)}`;
}

function conversationText({ messages, said }: Situation, calls: StoredHistory['calls']): string {
  const typed = groupedBy(said, ({ row }) => row);
  const blocks = messages.flatMap(({ role, text, isSummary, calls: made }, row) => [
    ...((role === 'assistant' || isSummary) && text ? [`[${isSummary ? 'summary' : 'agent'}]\n${text}`] : []),
    ...made.flatMap(({ id }) => calls.get(id) ?? []).map(callLine),
    ...(typed.get(row) ?? []).map(({ number, note, text }) => `[user ${number}${note ? `, ${note}` : ''}]\n${text}`),
  ]);
  return `${blocks.join('\n')}\n`;
}

/** Stores each call on its own, newest first and for at most `maxMs`, and then the conversation around them. */
export function storeHistory(situation: Situation, maxMs: number): StoredHistory {
  const { runtime, origin, uses } = situation;
  const until = performance.now() + maxMs;
  const store = callStore(runtime, origin, CALL_RULE);
  const calls = new Map<string, StoredCall>();
  const wanted = uses.filter(({ name, command = '', result }) => !result.neverRan && !onlyReadsStore(name, command));
  for (const use of wanted.toReversed()) {
    if (performance.now() > until) break;
    const [result, text] = [store.result(use, use.result), longInput(use)];
    calls.set(use.id, {
      result,
      input: text ? store.input(use, text) : undefined,
      images: store.images(use, use.result),
    });
  }
  const about = { tool: 'conversation', subject: 'The earlier conversation', rule: CONVERSATION_RULE };
  const { id } = storeText(runtime, origin, about, conversationText(situation, calls));
  return { id, calls, isPartial: wanted.some((use) => !calls.has(use.id)) };
}
