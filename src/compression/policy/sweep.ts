import { ownCommandRead } from '../../artifacts/own-read.ts';
import type { Settings } from '../../config/schema.ts';
import { clipped } from '../../core/lines.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { CACHED_PREFIX_SHARE, extraRequestCost, rewriteCost, STUB_TOKENS, SWEEP_REREADING } from '../../cost/costs.ts';
import { isCacheWarm, oldTokens, sweepableTokens, type ThreadState } from '../../cost/thread-state.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { CallKind, CallResult, Message, ToolCall } from '../../sessions/message.ts';
import type { Change } from './change.ts';

// What a sweep takes.

/** A string of a call's input that is longer than this moves. A shorter one would free little more than its stub takes. */
const LONG_INPUT_CHARS = 240;
/** A long command keeps its first line, up to this length, so that the call still says what it did. */
const COMMAND_START_CHARS = 100;
const INPUT_STUB_TOKENS = 21;
const IMAGE_TOKENS = 1200;

/** Tools that report on the world or change it. Any other may carry instructions, a plan, a report or the user's answer. */
const SWEPT_KINDS: readonly CallKind[] = ['shell', 'read', 'search', 'fetch', 'edit', 'mcp'];
const INSTRUCTION_FILE = /(?:^|[\\/])(?:(?:SKILL|CLAUDE|AGENTS|GEMINI|PLAN)\.md$|(?:skills|plans)[\\/].*\.md$)/i;
const STUB = /^\[spillway \w+: swept\b/;

export interface SweepOptions {
  settings: Pick<Settings, 'longSessions.keepRecent' | 'longSessions.sweepEdits'>;
  /** Sizes are in this model's tokens. */
  model: string | undefined;
  /** For a caller that plans many times over the same texts, and keeps their sizes. */
  countTokens?: (text: string) => number;
}

export interface SweepItem {
  /** `result`: the call's result, with its images. `input`: the long strings of its input. */
  part: 'result' | 'input';
  /** Where the part stands in the messages that were given. */
  messageIndex: number;
  call: ToolCall;
  result: CallResult;
  /** The text that moves. For an input, its long strings joined by newlines. */
  text: string;
  tokens: number;
  /** Net of what is left in its place. */
  freedTokens: number;
}

export interface SweepPlan {
  /** In the order of the conversation. */
  items: SweepItem[];
  /** By how much the items shrink the context. All thinking goes too, and is counted in the thread's state. */
  freedTokens: number;
}

function replaceLongStrings(call: ToolCall, replace: (text: string) => string): ToolCall['input'] {
  const moves = (value: unknown): value is string =>
    typeof value === 'string' && value.length > LONG_INPUT_CHARS && value !== call.path;
  return JSON.parse(JSON.stringify(call.input), (_name, value) => (moves(value) ? replace(value) : value));
}

function keptStart(call: ToolCall, text: string): string {
  return text === call.command ? `${clipped(text.split('\n', 1)[0] ?? '', COMMAND_START_CHARS)}\n` : '';
}

/** A call's input with a stub in place of each long string. Keep the stub under 140 characters, or it is swept again. */
export function sweptInput(call: ToolCall, stub: (text: string) => string): ToolCall['input'] {
  return replaceLongStrings(call, (text) => keptStart(call, text) + stub(text));
}

function mustStay(call: ToolCall): boolean {
  if (INSTRUCTION_FILE.test(call.path ?? '')) return true;
  const read = ownCommandRead(call.name, call.command ?? '');
  const givesInstructions = read === 'memory' || read === 'checkpoint';
  return givesInstructions || !SWEPT_KINDS.includes(call.kind);
}

type Sized = Pick<SweepItem, 'text' | 'tokens' | 'freedTokens'>;

function sizeResult({ text, images = [] }: CallResult, count: (text: string) => number): Sized {
  const tokens = count(text) + images.length * IMAGE_TOKENS;
  return { text, tokens, freedTokens: STUB.test(text) ? 0 : tokens - STUB_TOKENS };
}

function sizeInput(call: ToolCall, count: (text: string) => number): Sized {
  const strings: string[] = [];
  replaceLongStrings(call, (text) => {
    strings.push(text);
    return '';
  });
  const text = strings.join('\n');
  const tokens = count(text);
  const left = strings.reduce((sum, string) => sum + count(keptStart(call, string)) + INPUT_STUB_TOKENS, 0);
  return { text, tokens, freedTokens: tokens - left };
}

/**
 * Says which parts of a conversation a sweep moves: old results and long inputs, wherever a stub is smaller. What stays is
 * every message's text, every call, the latest replies, skills, plans, reports, answers and pinned results.
 */
export function chooseSweep(messages: readonly Message[], options: SweepOptions): SweepPlan {
  const { settings, model } = options;
  const count = options.countTokens ?? ((text) => Math.round(estimateTokens(text) * tokenScale(model)));
  const contextStart = messages.findLastIndex((message) => message.isSummary);
  const replies = [...messages.entries()].filter(([at, { role }]) => at > contextStart && role === 'assistant');
  const firstRecent = Math.max(0, replies.length - settings['longSessions.keepRecent']);
  const oldCalls = new Map(
    replies.slice(0, firstRecent).flatMap(([at, reply]) => reply.calls.map((call) => [call.id, { at, call }] as const)),
  );
  const parts: SweepItem[] = [];
  for (const [messageIndex, { results }] of messages.entries()) {
    for (const result of results) {
      const old = oldCalls.get(result.callId);
      if (!old || mustStay(old.call)) continue;
      const { call } = old;
      if (settings['longSessions.sweepEdits'])
        parts.push({ part: 'input', messageIndex: old.at, call, result, ...sizeInput(call, count) });
      if (!result.isPinned) parts.push({ part: 'result', messageIndex, call, result, ...sizeResult(result, count) });
    }
  }
  const items = parts.filter(({ freedTokens }) => freedTokens > 0).sort((a, b) => a.messageIndex - b.messageIndex);
  return { items, freedTokens: items.reduce((sum, { freedTokens }) => sum + freedTokens, 0) };
}

// When a sweep is due.

/** A warm cache is rewritten only for a context so long that the host's lossy summary is near. */
export const WARM_SWEEP_FROM_TOKENS = 200_000;
/** A sweep that frees less is not worth disturbing the agent for. */
const MIN_FREED_TOKENS = 20_000;
/** A sweep that answers the host's own compaction must free this share, or the host compacts again at once. */
const MIN_RELIEF = 0.3;
/**
 * A sweep that leaves more than this only puts off the host's summary, which would leave a third as much. A context that
 * has passed `HOST_SUMMARY_TOKENS` evidently has no such summary coming.
 */
const MAX_LEFT_BEFORE_SUMMARY_TOKENS = 150_000;
const HOST_SUMMARY_TOKENS = 367_000;
/** In recorded sessions a tenth of what was swept is needed again, in one request for each 15,000 swept tokens. */
const FETCHED_SHARE = 0.1;
const FETCH_BACKS_PER_TOKEN = 1 / 15_000;
/** Once more than a third of the swept items have been fetched back, sweeps are in the agent's way, even where they pay. */
const MAX_FETCHED_ITEMS_SHARE = 1 / 3;

/**
 * Nobody knows how long a session will go on, so a sweep waits until carrying the old history has cost as much as
 * removing it would. Whenever the session then ends, at most that much is lost. On a cold cache it usually costs nothing.
 */
export function weighSweep(state: ThreadState, now: number, hostIsCompacting: boolean): Change {
  const { contextTokens, prefixTokens, prices, swept } = state;
  const isWarm = isCacheWarm(state, now);
  const freed = sweepableTokens(state);
  const left = contextTokens - freed;
  const reread = SWEEP_REREADING.tokens + FETCHED_SHARE * freed;
  const fetchBacks = freed * Math.max(FETCH_BACKS_PER_TOKEN, swept.fetchBacks / (swept.tokens || 1));
  const costUsd =
    rewriteCost(isWarm ? left - CACHED_PREFIX_SHARE * prefixTokens : -freed, prices) +
    reread * prices.cacheWrite +
    (SWEEP_REREADING.requests + fetchBacks) * extraRequestCost(left, prices);
  const isWanted = hostIsCompacting
    ? freed >= MIN_RELIEF * contextTokens
    : state.rentUsd >= costUsd && (!isWarm || contextTokens >= WARM_SWEEP_FROM_TOKENS);
  const isInTheWay = swept.fetchBacks > MAX_FETCHED_ITEMS_SHARE * swept.items;
  const isSummaryNear = hostIsCompacting || (isWarm && contextTokens < HOST_SUMMARY_TOKENS);
  const leavesTooMuch = isSummaryNear && left > MAX_LEFT_BEFORE_SUMMARY_TOKENS;
  const isDue = isWanted && freed >= MIN_FREED_TOKENS && !isInTheWay && !leavesTooMuch;
  return { action: 'sweep', contextTokensAfter: left + reread, costUsd, isDue };
}

/** Call with every plan, before deciding again: it replaces the estimate of what can be swept, and of the rent paid. */
export function notePlan(state: ThreadState, plan: Pick<SweepPlan, 'freedTokens'>): ThreadState {
  const keptTokens = Math.max(state.prefixTokens, oldTokens(state) - plan.freedTokens - state.thinkingTokens);
  const planned = { ...state, keptTokens };
  const share = Math.min(1, sweepableTokens(planned) / (sweepableTokens(state) || 1));
  return { ...planned, rentUsd: share * state.rentUsd };
}

/** Call once the plan has been carried out. */
export function noteSweep(state: ThreadState, plan: { items: { length: number }; freedTokens: number }): ThreadState {
  const planned = notePlan(state, plan);
  const freed = sweepableTokens(planned);
  const { items, tokens, fetchBacks } = state.swept;
  return {
    ...planned,
    contextTokens: state.contextTokens - freed,
    thinkingTokens: 0,
    rentUsd: 0,
    requestsSinceChange: 0,
    swept: { items: items + plan.items.length, tokens: tokens + freed, fetchBacks },
  };
}

/** Call when the agent asks for a swept item, or reads a swept file again. */
export function noteFetchBack(state: ThreadState): ThreadState {
  return { ...state, swept: { ...state.swept, fetchBacks: state.swept.fetchBacks + 1 } };
}
