import { percentOf, roundedUsd } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import type { Lever } from '../savings/levers.ts';
import type { Replay, ThreadReplay } from './replay.ts';
import type { ReplayMode, ReportScenario } from './scenarios.ts';

export interface SavingFigures {
  saved_usd: number;
  bill_saved_pct: number;
  /** The saving of the session that did worst; negative if it would have cost more. */
  worst_session_pct: number;
  median_session_pct: number;
}

interface ScenarioFigures extends SavingFigures {
  sweeps: number;
  swept_items: number;
  swept_fetch_back_pct: number;
  summaries: number;
  pings: number;
}

interface RuleFigures {
  rule: string;
  shortened: number;
  fetch_backs: number;
  /** Net of what was fetched back. */
  saved_tokens: number;
}

/** The JSON of `spillway replay`. */
export interface ReplayReport extends ScenarioFigures {
  mode: ReplayMode;
  /** If the agent read far more again after each change than real ones do after a summary. */
  harsh: SavingFigures;
  /** Against a host that summarises by itself at `compacts_at_tokens`, as today's does. `bill_usd` is that host's bill. */
  todays_client?: SavingFigures & { compacts_at_tokens: number; bill_usd: number };
  /** What each way of saving adds to those before it. They sum to `saved_usd`. */
  saved_usd_by_lever: Record<Lever, number>;
  /** By shortening results as they arrive, net of fetch-backs. */
  result_tokens_saved_pct: number;
  /** Of the results shortened as they arrived. */
  fetch_back_pct: number;
  /** Shortening alone, with any later call counted as a fetch-back, as it is in every figure. */
  any_later_call: { bill_saved_pct: number; fetch_back_pct: number };
  bill_usd: number;
  sessions: number;
  requests: number;
  results: number;
  result_tokens: number;
  saved_tokens: number;
  shortened: number;
  fetch_backs: number;
  rules: RuleFigures[];
  /** In the mode `auto`. Each includes the shortening of results. */
  levers?: Record<'spill' | 'sweep' | 'summary' | 'all' | 'pessimistic', ScenarioFigures>;
  cut_by_host: number;
  unpriced_models: string[];
  skipped_lines: number;
  unreadable_files: number;
}

type Thread = ThreadReplay<ReportScenario>;

/** Pools what each thread saved. `alreadySaved` is what the baseline itself saves against the recorded bill. */
function savingFigures<Name extends string>(
  { threads, bills }: Replay<Name>,
  saved: (thread: ThreadReplay<Name>) => number,
  alreadySaved: (thread: ThreadReplay<Name>) => number = () => 0,
): SavingFigures {
  const sessions = new Map([...bills].map(([session, bill]) => [session, { bill, saved: 0 }]));
  for (const thread of threads) {
    const sums = sessions.get(thread.session);
    if (!sums) continue;
    sums.bill -= alreadySaved(thread);
    sums.saved += saved(thread) - alreadySaved(thread);
  }
  const all = [...sessions.values()];
  const shares = all.flatMap(({ saved, bill }) => (bill > 0 ? percentOf(saved, bill) : [])).sort((a, b) => a - b);
  const savedUsd = total(all, ({ saved }) => saved);
  return {
    saved_usd: roundedUsd(savedUsd),
    bill_saved_pct: percentOf(
      savedUsd,
      total(all, ({ bill }) => bill),
    ),
    worst_session_pct: shares[0] ?? 0,
    median_session_pct: shares[Math.floor((shares.length - 1) / 2)] ?? 0,
  };
}

/** Deferred tools are priced apart from the rest, as they depend on the sessions before. */
function deferralSaving({ deferral }: Thread, scenario: ReportScenario): number {
  if (!deferral) return 0;
  if (scenario === 'harsh') return deferral.savedUsd - deferral.missUsd;
  return scenario === 'all' || scenario === 'todayAll' ? deferral.savedUsd : 0;
}

const savedIn = (scenario: ReportScenario) => (thread: Thread) =>
  thread.outcomes[scenario].savedUsd + deferralSaving(thread, scenario);

function scenarioFigures(replay: Replay<ReportScenario>, scenario: ReportScenario): ScenarioFigures {
  const outcomes = replay.threads.map((thread) => thread.outcomes[scenario]);
  const items = total(outcomes, ({ sweptItems }) => sweptItems);
  const fetched = total(outcomes, ({ sweptFetchBacks }) => sweptFetchBacks);
  return {
    ...savingFigures(replay, savedIn(scenario)),
    sweeps: total(outcomes, ({ sweeps }) => sweeps),
    swept_items: items,
    swept_fetch_back_pct: percentOf(fetched, items),
    summaries: total(outcomes, ({ summaries }) => summaries),
    pings: total(outcomes, ({ pings }) => pings),
  };
}

function leverSavings(threads: readonly Thread[]): ReplayReport['saved_usd_by_lever'] {
  const saved = (scenario: ReportScenario): number => total(threads, ({ outcomes }) => outcomes[scenario].savedUsd);
  return {
    shortening: roundedUsd(saved('spill')),
    sweeps: roundedUsd(saved('sweep') - saved('spill')),
    summaries: roundedUsd(saved('history') - saved('sweep')),
    pings: roundedUsd(saved('all') - saved('history')),
    deferred_tools: roundedUsd(total(threads, (thread) => deferralSaving(thread, 'all'))),
  };
}

function ruleFigures(threads: readonly Thread[]): RuleFigures[] {
  const spills = threads.flatMap((thread) => thread.spills);
  const fetchBacks = threads.flatMap((thread) => thread.outcomes.spill.fetchBacks);
  return [...new Set(spills.map(({ rule }) => rule))]
    .map((rule) => {
      const own = spills.filter((spill) => spill.rule === rule);
      const fetched = fetchBacks.filter((back) => back.rule === rule);
      const hidden = total(own, ({ wholeTokens, shownTokens }) => wholeTokens - shownTokens);
      const saved = hidden - total(fetched, ({ tokens }) => tokens);
      return { rule, shortened: own.length, fetch_backs: fetched.length, saved_tokens: saved };
    })
    .sort((a, b) => b.saved_tokens - a.saved_tokens);
}

export function toReport(replay: Replay<ReportScenario>, mode: ReplayMode, compactsAt?: number): ReplayReport {
  const { threads, bills } = replay;
  const figures = (scenario: ReportScenario): ScenarioFigures => scenarioFigures(replay, scenario);
  const [spill, all] = [figures('spill'), figures('all')];
  const billUsd = total([...bills.values()], (bill) => bill);
  const rules = ruleFigures(threads);
  const resultTokens = total(threads, (thread) => thread.resultTokens);
  const savedTokens = total(rules, (rule) => rule.saved_tokens);
  const [shortened, fetchBacks] = [total(rules, (rule) => rule.shortened), total(rules, (rule) => rule.fetch_backs)];
  return {
    mode,
    ...all,
    harsh: savingFigures(replay, savedIn('harsh')),
    todays_client:
      compactsAt === undefined
        ? undefined
        : {
            ...savingFigures(replay, savedIn('todayAll'), savedIn('todayAlone')),
            compacts_at_tokens: compactsAt,
            bill_usd: roundedUsd(billUsd - total(threads, savedIn('todayAlone'))),
          },
    saved_usd_by_lever: leverSavings(threads),
    result_tokens_saved_pct: percentOf(savedTokens, resultTokens),
    fetch_back_pct: percentOf(fetchBacks, shortened),
    any_later_call: { bill_saved_pct: spill.bill_saved_pct, fetch_back_pct: percentOf(fetchBacks, shortened) },
    bill_usd: roundedUsd(billUsd),
    sessions: bills.size,
    requests: replay.requests,
    results: total(threads, (thread) => thread.results),
    result_tokens: resultTokens,
    saved_tokens: savedTokens,
    shortened,
    fetch_backs: fetchBacks,
    rules,
    levers:
      mode === 'auto'
        ? { spill, sweep: figures('sweep'), summary: figures('summary'), all, pessimistic: figures('harsh') }
        : undefined,
    cut_by_host: total(threads, (thread) => thread.cutByHost),
    unpriced_models: replay.unpricedModels,
    skipped_lines: total(threads, (thread) => thread.skippedLines),
    unreadable_files: replay.unreadableFiles,
  };
}
