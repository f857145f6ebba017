import { CONVERSATION_RULE, sessionArtifacts } from '../../artifacts/index-log.ts';
import { storeText } from '../../artifacts/store-text.ts';
import { linesOf } from '../../core/lines.ts';
import type { Message } from '../../sessions/message.ts';
import type { Situation } from './situation.ts';

export interface StoredConversation {
  id: string;
  /** For each of the user's messages, by its number, the line on which its text starts. */
  firstLines: Map<number, number>;
}

/** All of a row but what the user typed. */
function rowText({ role, text, calls, results, isSummary }: Message): string {
  return [
    ...((role === 'assistant' || isSummary) && text ? [`[${isSummary ? 'summary' : 'agent'}]\n${text}`] : []),
    ...calls.map(({ name, command, input }) => `[call ${name}] ${command ?? JSON.stringify(input)}`),
    ...results.map((result) => `[${result.isError ? 'failed' : 'result'}]\n${result.text}`),
  ].join('\n');
}

/**
 * Stores what a summary is about to replace. Of the time before the previous summary it holds only the user's messages,
 * and names the artifacts that hold the rest.
 */
export function storeConversation({ runtime, origin, messages, said }: Situation): StoredConversation {
  const { home } = runtime;
  const { session } = origin;
  const earlier = sessionArtifacts(home, session).filter(({ rule }) => rule === CONVERSATION_RULE);
  const from = earlier.length > 0 ? messages.findLastIndex(({ isSummary }) => isSummary) : 0;
  const blocks: string[] = [];
  const firstLines = new Map<number, number>();
  let lineCount = 0;
  const add = (block: string): void => {
    if (block === '') return;
    blocks.push(`${block}\n`);
    lineCount += linesOf(`${block}\n`).length;
  };
  if (from > 0) add(`[The agent's earlier work is in ${earlier.map(({ id }) => id).join(', ')}]`);
  let next = 0;
  for (const [row, message] of messages.entries()) {
    if (row >= from) add(rowText(message));
    for (let one = said[next]; one?.row === row; one = said[++next]) {
      firstLines.set(one.number, lineCount + 2);
      add(`[user ${one.number}${one.note ? `, ${one.note}` : ''}]\n${one.text}`);
    }
  }
  const subject = `The conversation before summary ${earlier.length + 1}`;
  const { id } = storeText(
    runtime,
    origin,
    { tool: 'conversation', subject, rule: CONVERSATION_RULE },
    blocks.join(''),
  );
  return { id, firstLines };
}
