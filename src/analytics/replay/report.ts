import { costOf, type Prices } from '../../cost/prices.ts';
import { percentOf, roundedUsd, total } from '../savings/figures.ts';
import { distinctRequests } from '../savings/thread.ts';
import type { Replay, ReplayMode, Scenario, ThreadReplay } from './replay.ts';

export interface ScenarioFigures {
  saved_usd: number;
  bill_saved_pct: number;
  /** The saving of the session that did worst; negative if it would have cost more. */
  worst_session_pct: number;
  sweeps: number;
  swept_items: number;
  swept_fetch_back_pct: number;
  summaries: number;
}

export interface RuleFigures {
  rule: string;
  shortened: number;
  fetch_backs: number;
  /** Net of what was fetched back. */
  saved_tokens: number;
}

/** The JSON of `spillway replay`. */
export interface ReplayReport {
  mode: ReplayMode;
  bill_saved_pct: number;
  /** By shortening results as they arrive, net of fetch-backs. */
  result_tokens_saved_pct: number;
  /** Of the results shortened as they arrived. */
  fetch_back_pct: number;
  /** Shortening alone, if any later call can count as a fetch-back, not only the next few. */
  any_later_call: { bill_saved_pct: number; fetch_back_pct: number };
  bill_usd: number;
  saved_usd: number;
  worst_session_pct: number;
  sessions: number;
  requests: number;
  results: number;
  result_tokens: number;
  saved_tokens: number;
  shortened: number;
  fetch_backs: number;
  rules: RuleFigures[];
  /** With `--mode auto`. Each includes the shortening of results. */
  levers?: Record<Scenario, ScenarioFigures>;
  cut_by_host: number;
  unpriced_models: string[];
  skipped_lines: number;
  unreadable_files: number;
}

function add(sums: Map<string, number>, key: string, amount: number): void {
  sums.set(key, (sums.get(key) ?? 0) + amount);
}

function scenarioFigures(
  threads: readonly ThreadReplay[],
  bills: ReadonlyMap<string, number>,
  scenario: Scenario,
): ScenarioFigures {
  const savings = new Map<string, number>();
  for (const { session, outcomes } of threads) add(savings, session, outcomes[scenario].savedUsd);
  const outcomes = threads.map((thread) => thread.outcomes[scenario]);
  const saved = total(outcomes, ({ savedUsd }) => savedUsd);
  const items = total(outcomes, ({ sweptItems }) => sweptItems);
  const shares = [...bills].map(([session, bill]) => percentOf(savings.get(session) ?? 0, bill));
  return {
    saved_usd: roundedUsd(saved),
    bill_saved_pct: percentOf(
      saved,
      total([...bills.values()], (bill) => bill),
    ),
    worst_session_pct: shares.sort((a, b) => a - b)[0] ?? 0,
    sweeps: total(outcomes, ({ sweeps }) => sweeps),
    swept_items: items,
    swept_fetch_back_pct: percentOf(
      total(outcomes, ({ sweptFetchBacks }) => sweptFetchBacks),
      items,
    ),
    summaries: total(outcomes, ({ summaries }) => summaries),
  };
}

function ruleFigures(threads: readonly ThreadReplay[]): RuleFigures[] {
  const spills = threads.flatMap((thread) => thread.spills);
  const fetchBacks = threads.flatMap((thread) => thread.outcomes.spill.fetchBacks);
  return [...new Set(spills.map(({ rule }) => rule))]
    .map((rule) => {
      const [own, fetched] = [
        spills.filter((spill) => spill.rule === rule),
        fetchBacks.filter((back) => back.rule === rule),
      ];
      const hidden = total(own, ({ wholeTokens, shownTokens }) => wholeTokens - shownTokens);
      const saved = hidden - total(fetched, ({ tokens }) => tokens);
      return { rule, shortened: own.length, fetch_backs: fetched.length, saved_tokens: saved };
    })
    .sort((a, b) => b.saved_tokens - a.saved_tokens);
}

export function reportOf({ mode, threads, unreadableFiles }: Replay, prices: Prices): ReplayReport {
  const requests = distinctRequests(
    threads.flatMap(({ session, requests }) => requests.map((usage) => ({ ...usage, session }))),
  );
  const bills = new Map<string, number>();
  const unpriced = new Set<string>();
  for (const usage of requests) {
    const cost = costOf(prices, usage);
    add(bills, usage.session ?? '', cost ?? 0);
    if (cost === undefined) unpriced.add(usage.model);
  }
  const of = (scenario: Scenario): ScenarioFigures => scenarioFigures(threads, bills, scenario);
  const all = of('all');
  const billUsd = total([...bills.values()], (bill) => bill);
  const rules = ruleFigures(threads);
  const resultTokens = total(threads, (thread) => thread.resultTokens);
  const savedTokens = total(rules, (rule) => rule.saved_tokens);
  const [shortened, fetchBacks] = [total(rules, (rule) => rule.shortened), total(rules, (rule) => rule.fetch_backs)];
  return {
    mode,
    bill_saved_pct: all.bill_saved_pct,
    result_tokens_saved_pct: percentOf(savedTokens, resultTokens),
    fetch_back_pct: percentOf(fetchBacks, shortened),
    any_later_call: {
      bill_saved_pct: percentOf(
        total(threads, ({ strict }) => strict.savedUsd),
        billUsd,
      ),
      fetch_back_pct: percentOf(
        total(threads, ({ strict }) => strict.fetchBacks.length),
        shortened,
      ),
    },
    bill_usd: roundedUsd(billUsd),
    saved_usd: all.saved_usd,
    worst_session_pct: all.worst_session_pct,
    sessions: bills.size,
    requests: requests.length,
    results: total(threads, (thread) => thread.results),
    result_tokens: resultTokens,
    saved_tokens: savedTokens,
    shortened,
    fetch_backs: fetchBacks,
    rules,
    levers:
      mode === 'auto'
        ? { spill: of('spill'), sweep: of('sweep'), summary: of('summary'), all, pessimistic: of('pessimistic') }
        : undefined,
    cut_by_host: total(threads, (thread) => thread.cutByHost),
    unpriced_models: [...unpriced].sort(),
    skipped_lines: total(threads, (thread) => thread.skippedLines),
    unreadable_files: unreadableFiles,
  };
}
