import { basename, dirname } from 'node:path';
import { total } from '../../core/lists.ts';
import { promptTokens, type RequestUsage, type TokenCounts, totalTokens } from '../../core/usage.ts';
import { asCount, asFields, asList, asName, asText, asTime, type Fields, jsonRows } from '../../sessions/fields.ts';
import { findFiles } from '../../sessions/find-files.ts';
import type { Message } from '../../sessions/message.ts';
import type { Transcript, TranscriptReader } from '../../sessions/reader.ts';
import {
  classifyCall,
  compactionMessages,
  emptyTranscript,
  inclusiveCounts,
  promptMessage,
  replyMessage,
  resultsMessage,
  type ToolKinds,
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
  const { inputTokens, outputTokens, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = asFields(usage);
  return inclusiveCounts({ input: inputTokens, output: outputTokens, cacheRead, cacheWrite });
}

function toReply({ content, toolRequests, reasoningText, reasoningOpaque }: Fields, at: number | undefined): Message {
  const calls = asList(toolRequests)
    .map(asFields)
    .map(({ toolCallId, name, arguments: input }) => {
      const fields = typeof input === 'string' ? { patch: input } : asFields(input);
      return classifyCall(KINDS, asText(toolCallId), asText(name), fields);
    });
  return replyMessage(asText(content), calls, reasoningText || reasoningOpaque ? [asText(reasoningText)] : [], at);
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

/**
 * Some versions start their totals again at each resume. Totals that run on have not fallen, and count nearer to the
 * earlier requests and the `replies` since than to those replies alone.
 */
function hasRestarted(modelMetrics: unknown, before: unknown, replies: number): boolean {
  const sumOf = (metrics: unknown, figure: (ofModel: Fields) => number): number =>
    total(Object.values(asFields(metrics)).map(asFields), figure);
  const tokens = ({ usage }: Fields): number => totalTokens(toCounts(usage));
  const count = ({ requests }: Fields): number => asCount(asFields(requests).count);
  return (
    sumOf(modelMetrics, tokens) < sumOf(before, tokens) ||
    sumOf(modelMetrics, count) < replies + sumOf(before, count) / 2
  );
}

function read(path: string): Transcript {
  const transcript = emptyTranscript();
  const requests: RequestUsage[] = [];
  /** By the id of their call to the API, which the reply that follows names too. */
  const unanswered = new Map<unknown, RequestUsage>();
  let about: Pick<RequestUsage, 'session' | 'branch'> = {};
  /** The latest exit: its totals, where they start among the requests, and how much had been read. */
  let exit = { totals: asFields({}), from: 0, requests: 0, messages: 0 };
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
      const totals = asFields(data.modelMetrics);
      const replies = transcript.messages
        .slice(exit.messages)
        .filter(({ role, usage }) => role === 'assistant' && !usage);
      const from = hasRestarted(totals, exit.totals, replies.length) ? exit.requests : exit.from;
      for (const rest of unrecorded(totals, requests.slice(from)))
        requests.push({ ...base, ...rest, id: `${base.id} ${rest.model}` });
      if (Object.keys(totals).length > 0)
        exit = { totals, from, requests: requests.length, messages: transcript.messages.length };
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
