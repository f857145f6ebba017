import { type RequestUsage, totalTokens } from '../../core/usage.ts';
import { asCount, asFields, asList, asName, asText, asTime, type Fields } from '../../sessions/fields.ts';
import {
  type CallResult,
  emptyMessage,
  joinTexts,
  type Message,
  type ToolCall,
  type TypedText,
} from '../../sessions/message.ts';
import {
  classifyCall,
  compactionMessages,
  promptMessage,
  resultsMessage,
  separateCounts,
  type ToolKinds,
} from '../kit/transcript-parts.ts';

/** A message as opencode exports it and hands it to plugins. */
export interface OpencodeMessage {
  info: Fields;
  parts: Fields[];
}

export const KINDS: ToolKinds = {
  shell: /^(?:bash|shell)$/,
  read: /^read$/,
  search: /^(?:grep|glob|list)$/,
  fetch: /^(?:webfetch|websearch|codesearch)$/,
  edit: /^(?:edit|multiedit|write|patch|apply_patch)$/,
  mcp: /^spillway_fetch$/,
  agent: /^(?:task|subagent)$/,
  skill: /^skill$/,
  plan: /^plan_(?:enter|exit)$/,
  question: /^question$/,
  todo: /^todo(?:write|read)$/,
};

const REFUSAL_REASON =
  /(?<=^(?:Error: )?The user rejected permission to use this specific tool call with the following feedback: ).+/s;

/** A subagent's requests count towards the session that started it, which is `parent`. */
export function toUsage(info: Fields, parent?: string): RequestUsage | undefined {
  const { input, output, reasoning, cache } = asFields(info.tokens);
  const { created, completed } = asFields(info.time);
  const { read: cacheRead, write: cacheWrite } = asFields(cache);
  const counts = separateCounts({ input, output: asCount(output) + asCount(reasoning), cacheRead, cacheWrite });
  const at = asTime(created ?? completed);
  if (at === undefined || totalTokens(counts) === 0) return undefined;
  return {
    ...counts,
    reasoning: asCount(reasoning),
    id: asName(info.id),
    at,
    model: asName(info.modelID) ?? 'unknown',
    fast: false,
    sidechain: parent !== undefined,
    session: parent ?? asName(info.sessionID),
    agent: parent && asName(info.agent),
    costUsd: asCount(info.cost) || undefined,
  };
}

function toCall({ callID, tool, state }: Fields): ToolCall {
  return classifyCall(KINDS, asText(callID), asText(tool), asFields(asFields(state).input));
}

/** A read that `loaded` a folder's instructions is the only place where the model gets them. */
function isPinned({ state, metadata: ofProvider }: Fields): boolean {
  const { attachments, metadata, time } = asFields(state);
  const holdsMore = asList(attachments).length + asList(asFields(metadata).loaded).length > 0;
  return holdsMore || Boolean(asFields(time).compacted ?? asFields(ofProvider).providerExecuted);
}

function toResult(part: Fields): CallResult[] {
  const { callID, state } = part;
  const { status, output, error, metadata } = asFields(state);
  if (status !== 'completed' && status !== 'error') return [];
  const isError = status === 'error' || Boolean(asFields(metadata).exit);
  const text = asText(output ?? error);
  const neverRan = status === 'error' && /^(?:Error: )?(?:The user |Not done: )/.test(text);
  return [
    { callId: asText(callID), text, isError, ...(neverRan && { neverRan }), ...(isPinned(part) && { isPinned: true }) },
  ];
}

function refusalReason(error: string): string | undefined {
  return REFUSAL_REASON.exec(error)?.[0];
}

function refusalReasons(results: readonly CallResult[]): Pick<Message, 'typed'> {
  const reasons = results.flatMap(({ neverRan, text }) => (neverRan && refusalReason(text)) || []);
  return reasons.length > 0 ? { typed: reasons.map((text): TypedText => ({ source: 'refusal', text })) } : {};
}

/** One of opencode's messages holds a reply together with its results, so it may give two rows. */
export function toMessages({ info, parts }: OpencodeMessage, parent?: string): Message[] {
  const ofType = (wanted: string): Fields[] => parts.filter(({ type }) => type === wanted);
  const texts = (wanted: string): string[] =>
    ofType(wanted).map(({ text, synthetic }) => (synthetic ? '' : asText(text)));
  const { created, completed } = asFields(info.time);
  const at = asTime(created);
  if (info.role === 'user') return [promptMessage(texts('text'), at)];
  const text = joinTexts(texts('text'));
  const reply: Message = { ...emptyMessage('assistant', at), startedAt: at, usage: toUsage(info, parent) };
  if (info.summary === true) return [reply, ...compactionMessages(text, at)];
  if (ofType('reasoning').length > 0) reply.thinking = { text: joinTexts(texts('reasoning')) };
  const results = ofType('tool').flatMap(toResult);
  const answered =
    results.length > 0 ? [{ ...resultsMessage(results, asTime(completed) ?? at), ...refusalReasons(results) }] : [];
  return [{ ...reply, text, calls: ofType('tool').map(toCall) }, ...answered];
}
