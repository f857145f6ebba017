import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { userHome } from '../../config/home.ts';
import { type RequestUsage, totalTokens } from '../../core/usage.ts';
import { asCount, asFields, asList, asName, asText, asTime, type Fields, jsonRows } from '../../sessions/fields.ts';
import { findFiles } from '../../sessions/find-files.ts';
import { type CallResult, joinTexts, type Message } from '../../sessions/message.ts';
import type { Transcript, TranscriptReader } from '../../sessions/reader.ts';
import { readSlice } from '../../store/output-file.ts';
import {
  classifyCall,
  compactionMessages,
  emptyTranscript,
  inclusiveCounts,
  parsedRow,
  promptMessage,
  replyMessage,
  resultsMessage,
  type ToolKinds,
  textBlocks,
} from '../kit/transcript-parts.ts';
import { userFolder } from './client-settings.ts';

const KINDS: ToolKinds = {
  shell: /^run_shell_command$/,
  read: /^read_(?:file|many_files)$/,
  search: /^(?:grep_search|search_file_content|glob|list_directory)$/,
  fetch: /^(?:web_fetch|google_web_search)$/,
  edit: /^(?:replace|write_file)$/,
  mcp: /^mcp_/,
  agent: /^(?:invoke_agent|codebase_investigator|generalist)$/,
  skill: /^activate_skill$/,
  plan: /^(?:enter|exit)_plan_mode$/,
  question: /^ask_user$/,
  todo: /^write_todos$/,
};

/** A session is in a project's `chats`, and a subagent's in a folder there that is named for its parent. */
const CHAT = /^(.*)[\\/]chats[\\/](?:([^\\/]+)[\\/])?[^\\/]+$/;
const HEAD_BYTES = 200;
/** The type that we give to a summary, which the client writes as the user's. */
const SUMMARY = Symbol();

type Owner = Pick<RequestUsage, 'session' | 'sidechain'>;

function toUsage({ id, model, tokens }: Fields, at: number | undefined, owner: Owner): RequestUsage | undefined {
  const { input, tool, cached, output, thoughts } = asFields(tokens);
  const reasoning = asCount(thoughts);
  const counts = inclusiveCounts({
    input: asCount(input) + asCount(tool),
    output: asCount(output) + reasoning,
    cacheRead: cached,
  });
  if (at === undefined || totalTokens(counts) === 0) return undefined;
  return { ...counts, ...owner, reasoning, id: asName(id), at, model: asName(model) ?? 'unknown', fast: false };
}

function toResult({ id, status, result }: Fields): CallResult[] {
  // A patched result holds the responses to all the calls of its reply.
  const responses = asList(result)
    .flatMap((part) => asFields(part).functionResponse ?? [])
    .map(asFields);
  const response = responses.find((part) => part.id === id) ?? responses[0];
  if (!response) return [];
  const { output, error } = asFields(response.response);
  const text = asText(output ?? error);
  const isError = status !== 'success' || /^Exit Code: [1-9]/m.test(text.slice(-400));
  return [{ callId: asText(id), text, isError }];
}

/** Results are taken from the calls that hold them. Newer versions also write them as a user's message with no text. */
function toMessages(record: Fields, owner: Owner): Message[] {
  const at = asTime(record.timestamp);
  const content = record.displayContent ?? record.content;
  const texts = textBlocks(Array.isArray(content) ? content.filter((part) => !asFields(part).thought) : content);
  if (record.type === SUMMARY) return compactionMessages(joinTexts(texts), at);
  const typed = texts.filter((text) => !/^<(?:session|hook)_context>/.test(text));
  if (record.type === 'user') return [promptMessage(typed, at)];
  if (record.type !== 'gemini') return [];
  const used = asList(record.toolCalls).map(asFields);
  const thoughts = asList(record.thoughts).map((thought) => asText(asFields(thought).description));
  const calls = used.map(({ id, name, args }) => classifyCall(KINDS, asText(id), asText(name), asFields(args)));
  const reply = { ...replyMessage(joinTexts(texts), calls, thoughts, at), usage: toUsage(record, at, owner) };
  return [reply, resultsMessage(used.flatMap(toResult), asTime(used.at(-1)?.timestamp) ?? at)];
}

/** Older versions keep one JSON document. Newer ones append a row for each change. */
function readRows(path: string, transcript: Transcript): Iterable<Fields> {
  return path.endsWith('.jsonl') ? jsonRows(path, transcript) : [parsedRow(readFileSync(path, 'utf8'), transcript)];
}

function projectFolder(stateFolder: string): string {
  const marker = join(stateFolder, '.project_root');
  return existsSync(marker) ? readFileSync(marker, 'utf8').trim() : basename(stateFolder);
}

/** The client changes messages that it has written, and removes those that it no longer sends. */
function applyPatch(patch: Fields, records: Map<unknown, Fields>, rewound: Set<unknown>): void {
  for (const { id, content, toolCalls } of [patch, ...asList(patch.updates).map(asFields)]) {
    const record = records.get(id);
    if (!record) continue;
    record.content = content ?? record.content;
    for (const call of asList(record.toolCalls).map(asFields))
      Object.assign(
        call,
        asList(toolCalls).find((change) => asFields(change).id === call.id),
      );
  }
  const removed = new Set(asList(patch.removeIds));
  if (removed.size === 0) return;
  // A compression first writes a summary and copies of the turns that it keeps, and then removes all that came before.
  const written = [...records.values()].filter(({ id }) => !rewound.has(id));
  const [summary, ...copies] = written.slice(written.findLastIndex(({ id }) => removed.has(id)) + 1);
  if (summary && removed.has(written.findLast(({ tokens }) => tokens)?.id)) {
    summary.type = SUMMARY;
    for (const { id } of copies) records.delete(id);
  } else for (const id of removed) rewound.add(id);
}

function read(path: string): Transcript {
  const transcript = emptyTranscript();
  const [, stateFolder = dirname(path), parent] = CHAT.exec(path) ?? [];
  const owner: Owner = { session: parent, sidechain: parent !== undefined };
  // A message is written again as its calls advance. It keeps its place and takes its last form.
  const records = new Map<unknown, Fields>();
  const rewound = new Set<unknown>();
  for (const row of readRows(path, transcript)) {
    owner.session ??= asName(row.sessionId);
    const written = row.id ? [row] : asList(row.messages ?? asFields(row.$set).messages).map(asFields);
    for (const record of written) records.set(record.id ?? record, { ...records.get(record.id), ...record });
    if (row.$patch) applyPatch(asFields(row.$patch), records, rewound);
    if (!records.has(row.$rewindTo)) continue;
    const ids = [...records.keys()];
    for (const id of ids.slice(ids.indexOf(row.$rewindTo))) rewound.add(id);
  }
  const messages = [...records].flatMap(([id, record]) =>
    toMessages(record, owner).map((message) => (rewound.has(id) ? { ...message, isRewound: true } : message)),
  );
  return { ...transcript, messages, isSubagent: owner.sidechain, cwd: projectFolder(stateFolder) };
}

export const reader: TranscriptReader = {
  host: 'gemini',
  title: 'Gemini CLI',
  shortens: /^(?:run_shell_command|grep_search|search_file_content)$|^mcp_/,
  folderVariable: 'GEMINI_CLI_HOME',
  // The second is where the client keeps its state under the macOS sandbox.
  folders: (env) => [join(userFolder(env), 'tmp'), join(userHome(env), '.cache', '.gemini', 'tmp')],
  find: (folders, onUnreadable) =>
    findFiles(folders, /\.jsonl?$/, onUnreadable).filter(
      (path) => CHAT.test(path) || basename(path).startsWith('session-'),
    ),
  // A file's name has only the start of the id.
  sessionAt: (path) => /"sessionId": ?"([^"]+)"/.exec(readSlice(path, 0, HEAD_BYTES))?.[1],
  read,
};
