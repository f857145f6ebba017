import { basename, dirname } from 'node:path';
import { promptTokens, type RequestUsage, type TokenCounts, totalTokens } from '../../core/usage.ts';
import { asCount, asFields, asList, asName, asText, asTime, type Fields, jsonRows } from '../../sessions/fields.ts';
import { findFiles } from '../../sessions/find-files.ts';
import { emptyMessage, type Message } from '../../sessions/message.ts';
import type { Transcript, TranscriptReader } from '../../sessions/reader.ts';
import { classifyCall, type ToolKinds } from '../kit/tool-calls.ts';
import {
  compactionMessages,
  emptyTranscript,
  inclusiveCounts,
  promptMessage,
  resultsMessage,
} from '../kit/transcript-parts.ts';
import { sessionsFolder } from './folders.ts';

const KINDS: ToolKinds = {
  shell: /^(?:read_)?(?:bash|powershell)$/,
  read: /^view$/,
  search: /^(?:grep|rg|glob)$/,
  fetch: /^web_(?:fetch|search)$/,
  edit: /^(?:edit|create|apply_patch)$/,
  agent: /^(?:task|read_agent)$/,
  skill: /^skill$/,
  plan: /^exit_plan_mode$/,
  question: /^ask_user$/,
  todo: /^update_todo$/,
};

const COUNTED = ['input', 'output', 'cacheRead', 'cacheWrite5m'] as const;

function toCounts(usage: unknown): TokenCounts {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = asFields(usage);
  return inclusiveCounts({
    input: inputTokens,
    output: outputTokens,
    cacheRead: cacheReadTokens,
    cacheWrite: cacheWriteTokens,
  });
}

function toReply({ content, toolRequests, reasoningText, reasoningOpaque }: Fields, at: number | undefined): Message {
  const calls = asList(toolRequests)
    .map(asFields)
    .map(({ toolCallId, name, arguments: input }) =>
      classifyCall(
        KINDS,
        asText(toolCallId),
        asText(name),
        typeof input === 'string' ? { patch: input } : asFields(input),
      ),
    );
  const thinking = { text: asText(reasoningText), sealedChars: asText(reasoningOpaque).length };
  const hasThought = thinking.text !== '' || thinking.sealedChars > 0;
  return { ...emptyMessage('assistant', at), text: asText(content), calls, ...(hasThought && { thinking }) };
}

function toMessages(type: unknown, data: Fields, at: number | undefined): Message[] {
  if (type === 'user.message') return [promptMessage([asText(data.content)], at)];
  if (type === 'assistant.message') return [toReply(data, at)];
  if (type === 'session.compaction_complete' && data.success !== false)
    return compactionMessages(asText(data.summaryContent), at);
  if (type !== 'tool.execution_complete') return [];
  const text = asText(asFields(data.result).content ?? asFields(data.error).message);
  const isError = data.success === false || /exit code [1-9]\d*>\s*$/.test(text.slice(-80));
  return [resultsMessage([{ callId: asText(data.toolCallId), text, isError }], at)];
}

/** Older versions record usage only as running totals when they exit. This gives what those add to the requests known. */
function unrecorded(modelMetrics: unknown, known: readonly RequestUsage[]): (TokenCounts & { model: string })[] {
  return Object.entries(asFields(modelMetrics)).flatMap(([model, metrics]) => {
    const { usage, requests } = asFields(metrics);
    const counts = toCounts(usage);
    const context = Math.round(promptTokens(counts) / (asCount(asFields(requests).count) || 1));
    for (const request of known.filter((other) => other.model === model))
      for (const kind of COUNTED) counts[kind] = Math.max(0, counts[kind] - request[kind]);
    return totalTokens(counts) > 0 ? [{ ...counts, context, model }] : [];
  });
}

function read(path: string): Transcript {
  const transcript = emptyTranscript();
  const requests: RequestUsage[] = [];
  /** By the id of their call to the API, which the reply that follows names too. */
  const unanswered = new Map<unknown, RequestUsage>();
  let about: Pick<RequestUsage, 'session' | 'branch'> = {};
  for (const event of jsonRows(path, transcript)) {
    const [data, at] = [asFields(event.data), asTime(event.timestamp)];
    const record = asFields(data.usage);
    const sidechain = Boolean(event.agentId ?? data.parentToolCallId ?? record.parentToolCallId);
    const base = { ...about, id: asName(event.id), at: at ?? 0, fast: false, sidechain };
    if (event.type === 'session.start') {
      const { cwd, branch } = asFields(data.context);
      transcript.cwd = asName(cwd);
      about = { session: asName(data.sessionId), branch: asName(branch) };
    } else if (event.type === 'session.usage_record' && at !== undefined) {
      const usage = { ...base, ...toCounts(record), model: asName(record.model) ?? 'unknown' };
      requests.push(usage);
      unanswered.set(record.apiCallId, usage);
    } else if (event.type === 'session.shutdown' && at !== undefined) {
      for (const rest of unrecorded(data.modelMetrics, requests))
        requests.push({ ...base, ...rest, id: `${base.id} ${rest.model}` });
    }
    for (const message of sidechain ? [] : toMessages(event.type, data, at)) {
      const usage = message.role === 'assistant' ? unanswered.get(data.apiCallId) : undefined;
      if (usage) unanswered.delete(data.apiCallId);
      transcript.messages.push({ ...message, usage });
    }
  }
  const answered = new Set(transcript.messages.map(({ usage }) => usage));
  return { ...transcript, sideRequests: requests.filter((usage) => !answered.has(usage)) };
}

export const reader: TranscriptReader = {
  host: 'copilot',
  title: 'Copilot CLI',
  shortens: /^(?:bash|powershell)$/,
  folderVariable: 'COPILOT_HOME',
  folders: (env) => [sessionsFolder(env)],
  find: (folders, onUnreadable) => findFiles(folders, /\.jsonl$/, onUnreadable),
  sessionAt: (path) => basename(dirname(path)),
  read,
};
