import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { followThread } from '../../compression/live-thread.ts';
import { weighThread } from '../../compression/sweep/due.ts';
import {
  addStubs,
  loadStubs,
  type StandingStubs,
  withCallKeys,
  withoutDeadStubs,
} from '../../compression/sweep/standing-stubs.ts';
import { sweptFiles } from '../../compression/sweep/stub.ts';
import { carryOutSweep } from '../../compression/sweep/sweep.ts';
import type { Runtime } from '../../config/runtime.ts';
import { sweepsUnasked } from '../../config/sweeps-unasked.ts';
import type { Origin } from '../../core/events.ts';
import { counted, shortFigure } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { contextTokens } from '../../core/usage.ts';
import { SWEEP_RULE } from '../../cost/record-levers.ts';
import { isHeldOut } from '../../pipeline/gate.ts';
import type { Message } from '../../sessions/message.ts';
import type { ModelRequest } from '../../sessions/thread.ts';
import { despiteFaults } from '../../store/faults.ts';
import { recordInLedger } from '../../store/ledger.ts';
import { FETCH_NAME } from './fetch-tool.ts';
import { type Respond, runTask } from './in-process.ts';

// The sweep on a host that keeps its history whole, and lets a plugin edit each request.

/** Such a host decides to summarise before we see the request, so a sweep that is to spare that comes a little earlier. */
const NEAR_SUMMARY_SHARE = 0.9;

/** A host's own messages. */
export interface HistoryFormat<Row> {
  read(rows: readonly Row[]): Message[];
  /** Gives as many rows, and changes none of those that it is given. */
  apply(rows: readonly Row[], stubs: StandingStubs): Row[];
}

export interface Request<Row> {
  origin: Origin;
  rows: readonly Row[];
  /** Whether the agent has our fetch tool. Where that is not known, stubs neither come nor go. */
  canFetch: boolean | undefined;
  /** Absent in a request for a summary, which gets only the stubs that there are. */
  thread?: {
    requests(): ModelRequest[];
    /** The size at which the host summarises by itself. */
    compactsAt?: number;
    /** When the host's own ping last renewed the cache. */
    pingedAt?: number;
    /** The host clears old results by itself, and two of us would each break the cache. */
    isPrunedByHost?: boolean;
  };
}

/** What a process remembers of one session between its requests. */
export interface SweepMemory {
  /** The files that the agent knows only through a stub, each with whether reading it again has been charged. */
  files?: Map<string, boolean>;
  /** A sweep that failed is not tried again at every request. */
  hasFailed?: boolean;
}

export interface Sweeper<Row> {
  format: HistoryFormat<Row>;
  memory: SweepMemory;
  respond: Respond;
  env: NodeJS.ProcessEnv;
  notify(notice: string): void;
}

export function sweepsByItself({ settings }: Runtime): boolean {
  return settings.enabled && sweepsUnasked(settings);
}

function toolTokens(messages: readonly Message[]): number {
  const texts = messages.flatMap(({ calls, results }) => [
    ...calls.map(({ input }) => JSON.stringify(input)),
    ...results.map(({ text }) => text),
  ]);
  return total(texts, estimateTokens);
}

/** The results that the next request is the first to carry. */
function newResults(messages: readonly Message[]): Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
}

function charge(runtime: Runtime, origin: Origin, returned: number): void {
  const entry = { op: 'fetch-back', rule: SWEEP_RULE, baseline: 0, returned } as const;
  despiteFaults(runtime.home, 'sweep', () => recordInLedger(runtime, origin, entry));
}

function standingStubs<Row>(runtime: Runtime, { format }: Sweeper<Row>, request: Request<Row>): StandingStubs {
  const { origin, rows, canFetch } = request;
  const keys = withCallKeys(format.read(rows)).flatMap(({ calls }) => calls.map(({ id }) => id));
  const stored = loadStubs(runtime, origin.session, keys);
  const hasWayBack = runtime.settings.enabled && canFetch !== false;
  const standing = withoutDeadStubs(runtime, origin.session, stored, { keys, hasWayBack });
  const size = (stubs: StandingStubs): number => toolTokens(format.read(format.apply(rows, stubs)));
  if (standing !== stored) charge(runtime, origin, size(standing) - size(stored));
  return standing;
}

/** Reading a swept file again is a fetch-back. */
function chargeRereads(runtime: Runtime, origin: Origin, { files }: SweepMemory, messages: readonly Message[]): void {
  const results = newResults(messages).flatMap((message) => message.results);
  for (const { id, kind, path = '' } of messages.findLast(({ role }) => role === 'assistant')?.calls ?? []) {
    const [file, result] = [resolve(origin.cwd, path), results.find(({ callId }) => callId === id)];
    if (kind !== 'read' || !result || files?.get(file) !== false) continue;
    files.set(file, true);
    charge(runtime, origin, estimateTokens(result.text));
  }
}

function sweepIfDue<Row>(
  given: Runtime,
  { format, memory, notify }: Sweeper<Row>,
  { origin, rows, thread: facts }: Request<Row>,
  standing: StandingStubs,
): StandingStubs | undefined {
  const messages = withCallKeys(format.read(format.apply(rows, standing)));
  chargeRereads(given, origin, memory, messages);
  if (!facts || facts.isPrunedByHost || !sweepsByItself(given) || isHeldOut(origin.session, given)) return undefined;
  const requests = facts.requests();
  const latest = requests.at(-1);
  if (!latest || contextTokens(latest.usage) < 30_000) return undefined;

  // We cannot start a summary here, so the policy must not prefer one.
  const runtime: Runtime = { ...given, settings: { ...given.settings, 'longSessions.mode': 'sweep' } };
  const { compactsAt, pingedAt = 0 } = facts;
  const agent = { ...origin, model: latest.usage.model };
  const thread = followThread(runtime, agent, requests, { cachedAt: Math.max(latest.startedAt, pingedAt) });
  const nextTokens = thread.state.contextTokens + toolTokens(newResults(messages));
  const isNearSummary = compactsAt !== undefined && nextTokens >= NEAR_SUMMARY_SHARE * compactsAt;
  const { plan } = weighThread(
    runtime,
    agent,
    { thread, messages },
    { now: runtime.now(), hostIsCompacting: isNearSummary },
  );
  if (!plan?.items.length) return undefined;

  const sweep = { origin: agent, thread, messages, plan, can: { fetchTool: FETCH_NAME }, compactsAt };
  const stubs = carryOutSweep(runtime, sweep, (made) => addStubs(runtime, origin.session, standing, messages, made));
  const moved = counted(plan.items.length, 'old result and input', 'old results and inputs');
  const freed = shortFigure(plan.freedTokens + thread.state.thinkingTokens);
  notify(`Spillway swept ${moved} to the store: about ${freed} tokens less in each request.`);
  return stubs;
}

function noteSweptFiles(memory: SweepMemory, cwd: string, messages: readonly Message[]): void {
  const resolved = withCallKeys(messages).map((message) => ({
    ...message,
    calls: message.calls.map((call) => ({ ...call, path: call.path && resolve(cwd, call.path) })),
  }));
  memory.files = new Map(sweptFiles(resolved).map((file) => [file, memory.files?.get(file) ?? false]));
}

/**
 * Gives the rows to send: with the stubs of earlier sweeps, and of a new one if the policy calls for it. It never throws,
 * and a new sweep that fails leaves the earlier ones in place.
 */
export async function sweepRequest<Row>(sweeper: Sweeper<Row>, request: Request<Row>): Promise<readonly Row[]> {
  const { format, memory, notify } = sweeper;
  const { origin, rows, canFetch } = request;
  const withStubs = (isSweeping: boolean) => (runtime: Runtime) => {
    const standing = standingStubs(runtime, sweeper, request);
    const stubs = (isSweeping && sweepIfDue(runtime, sweeper, request, standing)) || standing;
    const sent = format.apply(rows, stubs);
    if (request.thread) noteSweptFiles(memory, origin.cwd, format.read(sent));
    return sent;
  };
  const onFault = (cause: string): void => {
    memory.hasFailed = true;
    notify(`Spillway will not sweep this session: ${cause}`);
  };
  const maySweep = canFetch === true && !memory.hasFailed;
  const swept = maySweep ? await runTask(sweeper, origin, 'sweep', withStubs(true), onFault) : undefined;
  return swept ?? (await runTask(sweeper, origin, 'stubs', withStubs(false))) ?? rows;
}

/** Why a call that replaces a whole file must not run yet. */
export function objectionToReplacing({ files }: SweepMemory, cwd: string, path: unknown): string | undefined {
  const file = resolve(cwd, String(path));
  if (!files?.has(file) || !existsSync(file)) return undefined;
  return `Not done: the text of ${path} has been swept from your context. Read it again, with no offset or limit, before you replace it.`;
}
