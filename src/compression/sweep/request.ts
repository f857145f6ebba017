import { noteAncestry } from '../../artifacts/ancestry.ts';
import type { Runtime } from '../../config/runtime.ts';
import { sweepsUnasked } from '../../config/schema.ts';
import type { Origin } from '../../core/events.ts';
import { counted, shortFigure } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { afterRequests } from '../../cost/after-requests.ts';
import { recordSweep, SWEEP_RULE } from '../../cost/record-levers.ts';
import { newThreadState, type ThreadState } from '../../cost/thread-state.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { joinTexts, type Message } from '../../sessions/message.ts';
import { hasContent, type ModelRequest } from '../../sessions/thread.ts';
import { despiteFaults } from '../../store/faults.ts';
import { recordInLedger } from '../../store/ledger.ts';
import { isFirstInSession } from '../../store/once.ts';
import { toolUsesOf } from '../tool-uses.ts';
import { chooseSweep } from './choose.ts';
import { bindsThinking, isSweptRoute, type Route } from './routes.ts';
import { loadStubs, type StandingStubs, withCallKeys, withoutDeadStubs } from './standing-stubs.ts';
import { storePlan } from './store-plan.ts';
import { isSweptFile, type Sight, shownFiles, sightsIn } from './swept-files.ts';
import { dueSweepTokens, MIN_FREED_TOKENS, noteSweep } from './weigh.ts';

/** A host's own messages. */
export interface HistoryFormat<Row> {
  read(rows: readonly Row[]): Message[];
  /** Gives as many rows, and changes none of those that it is given. */
  apply(rows: readonly Row[], stubs: StandingStubs): Row[];
}

export interface History<Row> {
  origin: Origin;
  format: HistoryFormat<Row>;
  rows: readonly Row[];
  /** Whether the agent has our fetch tool. Where that is not known, stubs neither come nor go. */
  canFetch: boolean | undefined;
}

/** What a host knows at a prompt. */
export interface PromptFacts {
  route: Route;
  requests: readonly ModelRequest[];
  /** The size at which the host summarises by itself. */
  compactsAt?: number;
  /** When the host's own ping last renewed the cache. */
  pingedAt?: number;
}

/** Inside a round of tool calls, the model needs the reasoning behind them, and some providers refuse a request without it. */
export function isAtPrompt(messages: readonly Message[]): boolean {
  const lastReply = messages.findLast((message) => message.role === 'assistant' && hasContent(message));
  return messages.at(-1)?.typed?.[0]?.source === 'prompt' && lastReply?.calls.length === 0;
}

function messagesOf<Row>({ format, rows }: History<Row>, stubs?: StandingStubs): Message[] {
  return withCallKeys(format.read(stubs ? format.apply(rows, stubs) : rows));
}

function threadState(runtime: Runtime, session: string, facts: PromptFacts, changedAt: number): ThreadState {
  const earlier = facts.requests.filter(({ reply }) => (reply.at ?? 0) < changedAt);
  const before = afterRequests(runtime, session, newThreadState(), earlier);
  const swept = earlier.length > 0 ? noteSweep(before, 0) : before;
  const state = afterRequests(runtime, session, swept, facts.requests.slice(earlier.length));
  return { ...state, cachedAt: Math.max(state.cachedAt, facts.pingedAt ?? 0) };
}

/** Call at a prompt. Stores what a due sweep takes, for `withStubs` to put in. Gives what to tell the user. */
export function sweepIfDue<Row>(runtime: Runtime, history: History<Row>, facts: PromptFacts): string | undefined {
  const { settings, home } = runtime;
  const { route, compactsAt } = facts;
  const { model } = route;
  const origin = { ...history.origin, model };
  const isOffer = settings['longSessions.mode'] === 'suggest';
  if (!isSweptRoute(route) || !(isOffer || (sweepsUnasked(settings) && history.canFetch))) return undefined;
  const standing = loadStubs(runtime, origin.session, messagesOf(history));
  const state = threadState(runtime, origin.session, facts, standing.changedAt);
  if (state.contextTokens < MIN_FREED_TOKENS) return undefined;
  const messages = messagesOf(history, standing);
  const comesBack = (text: string): boolean => maskSecrets(text, runtime).text === text;
  const plan = chooseSweep(messages, { settings, model, comesBack });
  const freed = dueSweepTokens(state, plan.freedTokens, { now: runtime.now(), model, compactsAt }, settings);
  if (freed === 0 || plan.items.length === 0) return undefined;
  const gain = `about ${shortFigure(freed)} tokens less in each request`;
  if (isOffer) {
    const offer = `A sweep would pay now: ${gain}. To allow sweeps: spillway settings set longSessions.mode sweep`;
    return isFirstInSession(home, origin.session, 'told', 'sweep') ? offer : undefined;
  }
  const dropsThinking = bindsThinking(model);
  const thoughts = dropsThinking ? messages.map(({ thinking }) => thinking?.text ?? '') : [];
  const parts = storePlan(runtime, origin, plan, joinTexts(thoughts), standing);
  recordSweep(runtime, origin, { parts, thinkingTokens: dropsThinking ? state.thinkingTokens : 0, compactsAt });
  return `Spillway swept ${counted(parts.length, 'old result or input', 'old results and inputs')} to the store: ${gain}.`;
}

function toolTokens(messages: readonly Message[]): number {
  return total(toolUsesOf(messages), ({ input, result }) => estimateTokens(JSON.stringify(input) + result.text));
}

/** The newest results, where they show a swept file again. */
function rereadTokens(messages: readonly Message[], cwd: string): number {
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  const uses = toolUsesOf(messages.slice(lastReply)).filter((use) => shownFiles(use).length > 0);
  const before = uses.length > 0 ? sightsIn(messages.slice(0, lastReply)) : [];
  const rereads = uses.filter((use) => shownFiles(use).some((path) => isSweptFile(before, cwd, path)));
  return total(rereads, ({ result }) => estimateTokens(result.text));
}

/** The rows to send, with the stubs of every sweep so far, and what the agent then knows of files. */
export function withStubs<Row>(runtime: Runtime, history: History<Row>): { rows: readonly Row[]; sights: Sight[] } {
  const { origin, format, rows, canFetch } = history;
  const whole = messagesOf(history);
  const stored = loadStubs(runtime, origin.session, whole);
  if (stored.changedAt === 0) return { rows, sights: [] };
  // A fork's stubs lead to what its parent stored.
  if (whole.at(-1)?.typed) noteAncestry(runtime.home, origin.session, [{ content: stored, since: 0 }]);
  const hasWayBack = runtime.settings.enabled && canFetch !== false;
  const stubs = withoutDeadStubs(runtime, origin.session, stored, whole, hasWayBack);
  const sent = messagesOf(history, stubs);
  const revived = stubs === stored ? 0 : toolTokens(sent) - toolTokens(messagesOf(history, stored));
  const returned = revived + (canFetch === undefined ? 0 : rereadTokens(sent, origin.cwd));
  const entry = { op: 'fetch-back', rule: SWEEP_RULE, baseline: 0, returned } as const;
  if (returned > 0) despiteFaults(runtime.home, 'sweep', () => recordInLedger(runtime, origin, entry));
  return { rows: format.apply(rows, stubs), sights: sightsIn(sent) };
}
