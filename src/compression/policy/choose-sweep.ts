import { estimateTokens } from '../../core/token-estimate.ts';
import { STUB_TOKENS } from '../../cost/costs.ts';
import type { CallResult, Message, ToolCall } from '../../sessions/message.ts';

/** Below this, one fetch-back costs more than many such items save. A stub is below it, so none is swept twice. */
const MIN_ITEM_TOKENS = 300;

/** Tools that report on the world. Any other may carry instructions, a plan, a report or the user's own answer. */
const OUTPUT_TOOL = /^(?:Bash|BashOutput|PowerShell|Read|Grep|Glob|LS|WebFetch|WebSearch|mcp__.*)$/;
const INSTRUCTION_FILE = /(?:^|[\\/])(?:(?:SKILL|CLAUDE|AGENTS|PLAN)\.md$|(?:skills|plans)[\\/].*\.md$)/i;
const FETCH_BACK = /\bspillway\S* (?:show|search)\b|spillway[\\/]artifacts[\\/]|^mcp__\w*spillway/;

export interface SweepOptions {
  /** `longSessions.keepRecent`: the latest replies whose calls and results stay. */
  keepRecent: number;
  /** `longSessions.sweepEdits`. */
  sweepEdits: boolean;
  /** The size of a text; `estimateTokens` unless given. Give the model's own scale when the plan is to be priced. */
  countTokens?: (text: string) => number;
}

export interface SweepItem {
  /** `result`: the text of the call's result. `input`: what a Write or Edit call wrote or replaced. */
  part: 'result' | 'input';
  /** Where the part stands in the messages that were given. */
  messageIndex: number;
  call: ToolCall;
  result: CallResult;
  /** The text that moves. For an input, its bodies joined by newlines. */
  text: string;
  tokens: number;
}

export interface SweepPlan {
  /** In the order of the conversation. */
  items: SweepItem[];
  /** By how much the context shrinks, net of the stubs. */
  freedTokens: number;
}

export function isEdit({ name }: ToolCall): boolean {
  return name === 'Write' || name === 'Edit' || name === 'MultiEdit';
}

export function pathOf(call: ToolCall): string | undefined {
  return typeof call.input.file_path === 'string' ? call.input.file_path : undefined;
}

function bodyOf(input: Record<string, unknown>): string {
  const edits = Array.isArray(input.edits) ? input.edits : [input];
  const bodies = edits.flatMap((edit) => [edit?.content, edit?.old_string, edit?.new_string]);
  return bodies.filter((body) => typeof body === 'string').join('\n');
}

function mustStay(call: ToolCall, filesInUse: ReadonlySet<string | undefined>): boolean {
  const path = pathOf(call);
  if (path !== undefined && (filesInUse.has(path) || INSTRUCTION_FILE.test(path))) return true;
  return FETCH_BACK.test(call.name) || FETCH_BACK.test(path ?? String(call.input.command));
}

function holdsImage(message: Message): boolean {
  return message.results.some((result) => result.images);
}

/**
 * Says which parts of a conversation a sweep may move. It leaves alone: recent replies and the files they work on,
 * small results, skills, plans, subagent reports, answers to questions, fetched-back output and messages with images.
 */
export function chooseSweep(messages: readonly Message[], options: SweepOptions): SweepPlan {
  const { keepRecent, sweepEdits, countTokens = estimateTokens } = options;
  const contextStart = messages.findLastIndex((message) => message.isSummary);
  const replies = [...messages.entries()].filter(([at, { role }]) => at > contextStart && role === 'assistant');
  const firstRecent = Math.max(0, replies.length - keepRecent);
  const filesInUse = new Set(replies.slice(firstRecent).flatMap(([, reply]) => reply.calls.map(pathOf)));
  const oldCalls = new Map(
    replies.slice(0, firstRecent).flatMap(([at, reply]) => reply.calls.map((call) => [call.id, { at, call }] as const)),
  );
  const items: SweepItem[] = [];
  const consider = (item: Omit<SweepItem, 'tokens'>): void => {
    const tokens = countTokens(item.text);
    if (tokens >= MIN_ITEM_TOKENS) items.push({ ...item, tokens });
  };
  for (const [messageIndex, message] of messages.entries()) {
    for (const result of holdsImage(message) ? [] : message.results) {
      const old = oldCalls.get(result.callId);
      if (!old || mustStay(old.call, filesInUse)) continue;
      const { call } = old;
      if (isEdit(call) || OUTPUT_TOOL.test(call.name))
        consider({ part: 'result', messageIndex, call, result, text: result.text });
      // The body of an edit that failed is in no file, and the agent may mean to try it again.
      if (isEdit(call) && sweepEdits && !result.isError)
        consider({ part: 'input', messageIndex: old.at, call, result, text: bodyOf(call.input) });
    }
  }
  items.sort((a, b) => a.messageIndex - b.messageIndex);
  return { items, freedTokens: items.reduce((sum, item) => sum + item.tokens - STUB_TOKENS, 0) };
}
