import { statSync } from 'node:fs';
import type { Origin } from '../../core/events.ts';
import { fileLines } from '../../store/file-lines.ts';
import { toMessage } from './transcript/row.ts';
import { usageOfRow } from './usage-row.ts';

/** Notes that are out of date a few turns later. Any other hidden row may be an instruction or the user's own words. */
const PASSING_NOTE =
  /^(?:hook_(?:success|system_message|non_blocking_error|cancelled|error_during_execution|permission_decision)|\w+_reminder|\w*token_usage|diagnostics|prompt_snapshot|command_permissions)$/;

/** What a transcript shows of the context that the client's own message list leaves out. */
export interface ContextRows {
  /** The byte offset at which the present context starts. */
  from: number;
  /** The calls whose result can be rebuilt from its text: it holds nothing else, and no hidden row hangs on it. */
  plainResults: Set<string>;
  /** The rows of replies that hold no thinking, and would lose something by being rebuilt from their text and calls. */
  fixedReplies: Set<string>;
  /** The files that the client put back by itself after the latest compaction. */
  restoredFiles: string[];
  model?: string;
}

interface Row {
  type?: string;
  subtype?: string;
  uuid?: string;
  isMeta?: boolean;
  isSidechain?: boolean;
  message?: { content?: string | Block[] };
  attachment?: { type?: string; filename?: string };
}

interface Block {
  type?: string;
  content?: string | Block[];
}

function parseRow(text: string): Row {
  try {
    return JSON.parse(text.trimStart()) ?? {};
  } catch {
    return {};
  }
}

const blocksOf = (content: Block['content']): Block[] => (Array.isArray(content) ? content : []);

function isTextOnly(block: Block): boolean {
  return block?.type === 'text' || (block?.type === 'tool_result' && blocksOf(block.content).every(isTextOnly));
}

function isHiddenAndLasting({ attachment, isMeta, message }: Row): boolean {
  if (attachment) return !PASSING_NOTE.test(attachment.type ?? '');
  return isMeta === true && !String(message?.content).startsWith('<local-command-caveat>');
}

export function readContextRows(transcript: string, from: number = 0): ContextRows {
  const rows: ContextRows = { from, plainResults: new Set(), fixedReplies: new Set(), restoredFiles: [] };
  let latestResults: string[] = [];
  let latestReply: string | undefined;
  let wasCompacted = false;
  for (const { text, end } of fileLines(transcript, from)) {
    const row = parseRow(text);
    const blocks = blocksOf(row.message?.content);
    if (row.isSidechain) continue;
    if (row.subtype === 'compact_boundary') {
      Object.assign(rows, { from: end, restoredFiles: [] });
      [latestResults, wasCompacted] = [[], true];
    } else if (isHiddenAndLasting(row)) {
      for (const id of latestResults) rows.plainResults.delete(id);
      if (latestReply) rows.fixedReplies.add(latestReply);
      const { type, filename } = row.attachment ?? {};
      if (wasCompacted && type === 'file' && typeof filename === 'string') rows.restoredFiles.push(filename);
    } else if (row.type === 'user') {
      latestReply = undefined;
      latestResults = toMessage({ ...row })?.results.map(({ callId }) => callId) ?? [];
      if (blocks.every(isTextOnly)) for (const id of latestResults) rows.plainResults.add(id);
    } else if (row.type === 'assistant') {
      latestResults = [];
      rows.model = usageOfRow(row)?.model ?? rows.model;
      latestReply = blocks.some((block) => block?.type?.endsWith('thinking')) ? undefined : row.uuid;
      if (latestReply && !blocks.every((block) => isTextOnly(block) || block?.type === 'tool_use'))
        rows.fixedReplies.add(latestReply);
    }
  }
  return rows;
}

const MAX_READ_BYTES = 48_000_000;

export function readingStart(transcript: string): number {
  return Math.max(0, statSync(transcript).size - MAX_READ_BYTES);
}

export function readableTranscript({ host, transcript }: Origin): string | undefined {
  const stats = host === 'claude-code' && transcript ? statSync(transcript, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() && stats.size > 0 ? transcript : undefined;
}
