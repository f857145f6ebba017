import { join } from 'node:path';
import { type TokenCounts, totalTokens } from '../../core/usage.ts';
import { asCount, asFields, asName, asText, asTime, type Fields, jsonRows } from '../../sessions/fields.ts';
import { findFiles } from '../../sessions/find-files.ts';
import { emptyMessage, type Message } from '../../sessions/message.ts';
import type { Transcript, TranscriptReader } from '../../sessions/reader.ts';
import { compactionMessages, emptyTranscript, inclusiveCounts } from '../kit/transcript-parts.ts';
import { codexFolder } from './hook-files.ts';
import { addToReply, isReplyItem, toUserMessage } from './response-items.ts';

/** A fork starts with its parent's rows, written again in one burst. No real request is answered this quickly. */
const COPY_GAP_MS = 1000;

interface Reading {
  transcript: Transcript;
  meta?: Fields;
  model: string;
  fast: boolean;
  /** The reply whose usage has not come yet. */
  reply?: Message;
  /** Newer versions write a record of each request, and then repeat its figures in a `token_count`. */
  hasRecords: boolean;
  runningTotal: Fields;
  /** The time of the latest row of a fork's copied history, while that lasts. */
  copiedAt?: number;
}

function toCounts(usage: Fields): TokenCounts {
  const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = usage;
  return inclusiveCounts({ input: usage.input_tokens, output: usage.output_tokens, cacheRead, cacheWrite });
}

function spawnedBy(meta: Fields | undefined): Fields {
  return asFields(asFields(asFields(meta?.source).subagent).thread_spawn);
}

function openReply(reading: Reading, at: number | undefined): Message {
  if (!reading.reply) {
    reading.reply = emptyMessage('assistant', at);
    reading.transcript.messages.push(reading.reply);
  }
  return reading.reply;
}

function closeReply(reading: Reading, usage: Fields, at: number, isCopy: boolean): void {
  const { meta, model, fast, transcript } = reading;
  const counts = toCounts(usage);
  if (totalTokens(counts) === 0) return;
  const reply = openReply(reading, at);
  reading.reply = undefined;
  if (isCopy) return;
  const { parent_thread_id: parent, agent_role: role } = spawnedBy(meta);
  const id = meta && `${asText(meta.id)} ${at} ${transcript.messages.length}`;
  const about = {
    session: asName(parent ?? meta?.id),
    agent: asName(role),
    branch: asName(asFields(meta?.git).branch),
  };
  reply.usage = { ...counts, ...about, id, at, model, fast, sidechain: transcript.isSubagent };
}

/** The same figures come again whenever a rate limit changes, so only a total that has moved is a request. */
function addTokenCount(
  reading: Reading,
  { total_token_usage: given, last_token_usage: last }: Fields,
  at: number,
): void {
  const [total, before] = [asFields(given), reading.runningTotal];
  if (reading.hasRecords || (given && JSON.stringify(total) === JSON.stringify(before))) return;
  if (given) reading.runningTotal = total;
  reading.copiedAt = reading.copiedAt !== undefined && at - reading.copiedAt < COPY_GAP_MS ? at : undefined;
  const growth = Object.entries(total).map(([name, count]) => [name, asCount(count) - asCount(before[name])]);
  closeReply(reading, asFields(last ?? Object.fromEntries(growth)), at, reading.copiedAt !== undefined);
}

function rollBack({ messages }: Transcript, turns: number): void {
  for (let place = messages.length - 1, left = turns; place >= 0 && left > 0; place--) {
    const message = messages[place];
    if (!message || message.isRewound) continue;
    message.isRewound = true;
    if (message.typed) left--;
  }
}

function addItem(reading: Reading, item: Fields, at: number): void {
  const sent = toUserMessage(item, at);
  if (sent) reading.transcript.messages.push(sent);
  // A reply that was interrupted never gets its usage.
  if (sent?.typed) reading.reply = undefined;
  if (isReplyItem(item)) addToReply(openReply(reading, at), item);
}

function addRow(reading: Reading, type: unknown, payload: Fields, at: number): void {
  const { transcript } = reading;
  if (type === 'session_meta' && !reading.meta) {
    reading.meta = payload;
    transcript.cwd = asName(payload.cwd);
    transcript.isSubagent = asFields(payload.source).subagent !== undefined;
    if (payload.forked_from_id || spawnedBy(payload).parent_thread_id) reading.copiedAt = at;
  } else if (type === 'turn_context') reading.model = asName(payload.model) ?? reading.model;
  else if (type === 'response_item') addItem(reading, payload, at);
  else if (type === 'compacted') transcript.messages.push(...compactionMessages(asText(payload.message), at));
  else if (type === 'token_usage_record') {
    reading.hasRecords = true;
    reading.model = asName(payload.model) ?? reading.model;
    const isCopy = reading.copiedAt !== undefined && payload.thread_id !== reading.meta?.id;
    closeReply(reading, asFields(payload.usage), at, isCopy);
  } else if (payload.type === 'token_count' && payload.info) addTokenCount(reading, asFields(payload.info), at);
  else if (payload.type === 'thread_rolled_back') rollBack(transcript, asCount(payload.num_turns));
  else if (payload.type === 'thread_settings_applied')
    reading.fast = /^(?:fast|priority)$/.test(asText(asFields(payload.thread_settings).service_tier));
}

function read(path: string): Transcript {
  const transcript = emptyTranscript();
  const reading: Reading = { transcript, model: 'unknown', fast: false, hasRecords: false, runningTotal: {} };
  for (const { type, payload, timestamp } of jsonRows(path, transcript)) {
    const at = asTime(timestamp);
    if (at !== undefined) addRow(reading, type, asFields(payload), at);
  }
  return transcript;
}

export const reader: TranscriptReader = {
  host: 'codex',
  title: 'Codex',
  shortens: /^(?:exec_command|shell|shell_command|local_shell)$/,
  caveat:
    'Most of Codex’s models now use code mode, where nothing is saved. `spillway doctor` says how to turn it off.',
  folderVariable: 'CODEX_HOME',
  folders: (env) => ['sessions', 'archived_sessions'].map((name) => join(codexFolder(env), name)),
  find: (folders, onUnreadable) => findFiles(folders, /\.jsonl(?:\.zst)?$/, onUnreadable),
  sessionAt: (path) => /-([\da-f-]{36})\.jsonl(?:\.zst)?$/.exec(path)?.[1],
  read,
};
