import { basename } from 'node:path';
import type { Message } from '../../core/conversation.ts';
import { messageOfRow } from '../../hosts/claude-code/conversation.ts';
import { contextTokens, type RequestUsage, totalTokens, usageOfRow } from '../../hosts/claude-code/usage-row.ts';
import { fileLines } from '../../store/file-lines.ts';

/** A context that falls below this share of the one before was compacted, whether or not the transcript says so. */
const COMPACTED_SHARE = 0.6;

/** One request to the model. */
export interface Exchange {
  usage: RequestUsage;
  /** The prompts and tool results that this request was the first to carry. */
  sent: Message[];
  reply: Message;
  /** The first request, or the first after a compaction: it carries no earlier result. */
  opensContext: boolean;
}

/** The requests of one agent, in order, each with what it added to the context. */
export interface Thread {
  isSubagent: boolean;
  exchanges: Exchange[];
  /** What came after the last request, and so was never paid for. */
  unsent: Message[];
  /** Other agents' requests that were logged in this file. */
  sideRequests: RequestUsage[];
  skippedLines: number;
}

interface Row {
  uuid?: unknown;
  subtype?: unknown;
  isSidechain?: unknown;
}

function parseRow(text: string): Row | undefined {
  try {
    return text.trim() === '' ? {} : (JSON.parse(text.trimStart()) ?? undefined);
  } catch {
    return undefined;
  }
}

/** A reply takes several rows. The one with the most tokens has its final usage, and the first its time. */
function extend(exchange: Exchange, usage: RequestUsage, part: Message | undefined): void {
  if (totalTokens(usage) > totalTokens(exchange.usage)) exchange.usage = { ...usage, at: exchange.usage.at };
  if (part?.text) exchange.reply.text += part.text;
  exchange.reply.calls.push(...(part?.calls ?? []));
}

/** Whether a prompt or result is new. A sweep writes them again in rows with new ids, and stubs take a new time too. */
function newsFilter(): (message: Message) => boolean {
  const seen = new Set<string>();
  return ({ results, at, text }) => {
    const identity = results[0]?.callId || (at !== undefined && `${at} ${text}`);
    if (!identity) return true;
    const isNew = !seen.has(identity);
    seen.add(identity);
    return isNew;
  };
}

export function readThread(path: string): Thread {
  const isSubagent = basename(path).startsWith('agent-');
  const thread: Thread = { isSubagent, exchanges: [], unsent: [], sideRequests: [], skippedLines: 0 };
  const byId = new Map<string, Exchange>();
  const seenRows = new Set<unknown>();
  const isNews = newsFilter();
  let wasCompacted = false;
  for (const { text } of fileLines(path)) {
    const row = parseRow(text);
    if (!row) thread.skippedLines++;
    if (!row || seenRows.has(row.uuid)) continue;
    if (row.uuid) seenRows.add(row.uuid);
    const usage = usageOfRow(row);
    if (!isSubagent && (row.isSidechain === true || usage?.sidechain)) {
      if (usage) thread.sideRequests.push(usage);
      continue;
    }
    wasCompacted ||= row.subtype === 'compact_boundary';
    const message = messageOfRow(row);
    if (message?.role === 'user' && isNews(message)) thread.unsent.push(message);
    // Replies that the host kept through a compaction are written again with no usage.
    if (!usage || contextTokens(usage) === 0) continue;
    let exchange = byId.get(usage.id ?? '');
    if (!exchange) {
      const previous = thread.exchanges.at(-1)?.usage;
      const opensContext =
        wasCompacted || !previous || contextTokens(usage) < COMPACTED_SHARE * contextTokens(previous);
      const reply: Message = { role: 'assistant', text: '', calls: [], results: [] };
      exchange = { usage, sent: thread.unsent.splice(0), reply, opensContext };
      thread.exchanges.push(exchange);
      if (usage.id) byId.set(usage.id, exchange);
      wasCompacted = false;
    }
    extend(exchange, usage, message);
  }
  return thread;
}

/** Each request once, though resumed sessions and parents of subagents log it again. */
export function distinctRequests(requests: Iterable<RequestUsage>): RequestUsage[] {
  const byId = new Map<unknown, RequestUsage>();
  for (const usage of requests) {
    const known = byId.get(usage.id);
    if (!known || totalTokens(usage) > totalTokens(known)) byId.set(usage.id ?? usage, usage);
  }
  return [...byId.values()];
}

export function requestsOf(thread: Thread): RequestUsage[] {
  return [...thread.exchanges.map(({ usage }) => usage), ...thread.sideRequests];
}
