import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import type { TokenCounts } from '../core/usage.ts';
import { afterRequests } from '../cost/after-requests.ts';
import { likelyCost, loadPrices } from '../cost/prices.ts';
import { recordPing } from '../cost/record-levers.ts';
import { newThreadState } from '../cost/thread-state.ts';
import type { ModelRequest } from '../sessions/thread.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';
import { nextPingAt, takesPings, type Wait } from './keep-warm.ts';

/** `cachedAt` is by the host's clock, which also knows of pings and of side requests that no transcript shows. */
export type PingQuestion = Pick<Wait, 'now' | 'waitingFor'> & { cachedAt: number };

const pings = z.object({ usd: z.number(), sinceRequest: z.number() });
/** What a thread had spent when it last waited, and what its pings have. */
const spending = z.object({ requests: z.number(), spentUsd: z.number(), pings });
const budgetSchema = z.object({ version: z.literal(1), threads: z.record(z.string(), spending) });

type Spending = z.infer<typeof spending>;
type Budget = { own: Spending; otherThreads: Spending[]; save(own: Spending): void };

function openBudget({ home }: Runtime, { session, agent = 'main' }: Origin): Budget {
  const path = join(sessionFolder(home, session), 'pings.json');
  const unknown = { requests: 0, spentUsd: 0, pings: { usd: 0, sinceRequest: 0 } };
  const { [agent]: own = unknown, ...others } = readDerived(path, budgetSchema)?.threads ?? {};
  const save = (changed: Spending): void =>
    writeAtomically(path, JSON.stringify({ version: 1, threads: { ...others, [agent]: changed } }));
  return { own, otherThreads: Object.values(others), save };
}

/** When a live thread's next ping is due, if one is worth sending at all. */
export function pingDueAt(
  runtime: Runtime,
  origin: Origin,
  requests: readonly ModelRequest[],
  { cachedAt, ...wait }: PingQuestion,
): number | undefined {
  if (!takesPings(origin.model ?? '')) return undefined;
  const { own, otherThreads, save } = openBudget(runtime, origin);
  const state = afterRequests(runtime, origin.session, newThreadState(), requests);
  const pings = own.requests === state.requests ? own.pings : { ...own.pings, sinceRequest: 0 };
  save({ requests: state.requests, spentUsd: state.spentUsd, pings });
  return nextPingAt({ ...state, cachedAt, pings }, { ...wait, otherThreads }, runtime.settings);
}

/** Charges a ping's real cost to the ledger, and to the budget that bounds the later ones. */
export function chargePing(runtime: Runtime, origin: Origin, usage: TokenCounts): void {
  const { own, save } = openBudget(runtime, origin);
  const usd = likelyCost(loadPrices(runtime.home), { ...usage, model: origin.model ?? '', fast: false });
  save({ ...own, pings: { usd: own.pings.usd + usd, sinceRequest: own.pings.sinceRequest + 1 } });
  recordPing(runtime, origin, usage);
}
