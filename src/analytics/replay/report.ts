import type { Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import { percentOf, roundedUsd } from '../../core/figures.ts';
import { groupedBy, total } from '../../core/lists.ts';
import type { Reading } from '../derived.ts';
import { LEVERS, type Lever } from '../savings/levers.ts';
import { currentRollup } from '../savings/rollup.ts';
import { describeAssumptions } from './assumptions.ts';
import { costOfAll, openReplay, type Replay, type SavingFigures, savingFigures } from './replay.ts';
import type { Scenario } from './run.ts';
import type { Step } from './threads.ts';

/** `spill` is shortening alone. Any other is a value of `longSessions.mode`, with the rest of the user's settings. */
type ReplayMode = 'spill' | Settings['longSessions.mode'];

interface RuleFigures {
  rule: string;
  shortened: number;
  fetch_backs: number;
  /** Net of what was fetched back. */
  saved_tokens: number;
}

/** The JSON of `spillway replay`. Every saving is against today's client, whose bill is `bill_usd`. */
export interface ReplayReport extends SavingFigures {
  mode: ReplayMode;
  bill_usd: number;
  /** What each way of saving adds to those before it. They sum to `saved_usd`. */
  saved_usd_by_lever: Record<Lever, number>;
  /** If the agent read twice as much again after each sweep or early summary. */
  harsh: SavingFigures;
  /** This and the next are absent where the host has no threshold, or the user has chosen one. */
  auto?: SavingFigures;
  /** No Spillway, and the client set to summarise where `auto` would. */
  client_setting?: SavingFigures & { compacts_at_tokens: number; command: string };
  sweeps: number;
  summaries: number;
  pings: number;
  /** By shortening results as they arrive, net of fetch-backs. */
  result_tokens_saved_pct: number;
  fetch_back_pct: number;
  sessions: number;
  /** What Spillway saved in those is part of their recording, and is not counted again. */
  sessions_with_spillway: number;
  requests: number;
  results: number;
  result_tokens: number;
  saved_tokens: number;
  shortened: number;
  fetch_backs: number;
  rules: RuleFigures[];
  cut_by_host: number;
  unpriced_models: string[];
  skipped_lines: number;
  unreadable_files: number;
  assumptions: string[];
}

function leverSavings({ baseline, play }: Replay, scenario: Scenario): Record<Lever, number> {
  const costs = LEVERS.map((_lever, at) => costOfAll(play({ ...scenario, levers: scenario.levers.slice(0, at + 1) })));
  const saved = costs.map((cost, at) => [LEVERS[at], roundedUsd((costs[at - 1] ?? costOfAll(baseline)) - cost)]);
  return Object.fromEntries(saved);
}

function ruleFigures(steps: readonly Step[]): RuleFigures[] {
  const [spills, fetchBacks] = [steps.flatMap((step) => step.spills), steps.flatMap((step) => step.fetchBacks)];
  return [...groupedBy(spills, ({ rule }) => rule)]
    .map(([rule, own]) => {
      const fetched = fetchBacks.filter((back) => back.rule === rule);
      const hidden = total(own, ({ wholeTokens, shownTokens }) => wholeTokens - shownTokens);
      const saved = hidden - total(fetched, ({ wholeTokens }) => wholeTokens);
      return { rule, shortened: own.length, fetch_backs: fetched.length, saved_tokens: saved };
    })
    .sort((a, b) => b.saved_tokens - a.saved_tokens);
}

function earlierSummaries(replay: Replay, settings: Settings): Pick<ReplayReport, 'auto' | 'client_setting'> {
  const host = [...replay.clients].find(([, client]) => client?.isWindowChosen === false)?.[0].levers;
  if (!host) return {};
  const compactsAt = settings['longSessions.compactFromTokens'];
  const figures = (scenario: Scenario): SavingFigures => savingFigures(replay, replay.play(scenario));
  const about = { compacts_at_tokens: compactsAt, command: host.commands.compactAt(compactsAt) };
  return {
    auto: figures({ levers: LEVERS, settings: { ...settings, 'longSessions.mode': 'auto' } }),
    client_setting: { ...figures({ levers: [], settings, client: { compactsAt } }), ...about },
  };
}

/** What Spillway would have saved in these transcripts, under the runtime's settings. */
export function runReplay(
  runtime: Runtime,
  reading: Reading,
  { mode = runtime.settings['longSessions.mode'], pricedMs }: { mode?: ReplayMode; pricedMs?: number } = {},
): ReplayReport {
  const replay = openReplay(runtime, reading, { pricedMs });
  const { threads, baseline, play } = replay;
  const scenario: Scenario =
    mode === 'spill'
      ? { levers: ['shortening'], settings: runtime.settings }
      : { levers: LEVERS, settings: { ...runtime.settings, 'longSessions.mode': mode } };
  const outcomes = play(scenario);
  const count = (name: 'sweeps' | 'summaries' | 'pings'): number => total([...outcomes.values()], (each) => each[name]);
  const steps = threads.flatMap(({ ownSteps }) => ownSteps);
  const rules = ruleFigures(steps);
  const recorded = new Set(currentRollup(runtime).flatMap(({ groups }) => groups.session.map(([session]) => session)));
  const [resultTokens, savedTokens] = [total(steps, (step) => step.resultTokens), total(rules, (r) => r.saved_tokens)];
  const [shortened, fetchBacks] = [total(rules, (rule) => rule.shortened), total(rules, (rule) => rule.fetch_backs)];
  return {
    mode,
    ...savingFigures(replay, outcomes),
    bill_usd: roundedUsd(costOfAll(baseline)),
    saved_usd_by_lever: leverSavings(replay, scenario),
    harsh: savingFigures(replay, play({ ...scenario, isHarsh: true })),
    ...earlierSummaries(replay, runtime.settings),
    ...{ sweeps: count('sweeps'), summaries: count('summaries'), pings: count('pings') },
    result_tokens_saved_pct: percentOf(savedTokens, resultTokens),
    fetch_back_pct: percentOf(fetchBacks, shortened),
    sessions: replay.sessions,
    sessions_with_spillway: new Set(threads.map(({ session }) => session).filter((each) => recorded.has(each))).size,
    requests: replay.requests,
    results: total(steps, (step) => step.results),
    result_tokens: resultTokens,
    saved_tokens: savedTokens,
    shortened,
    fetch_backs: fetchBacks,
    rules,
    cut_by_host: total(steps, (step) => step.cutByHost),
    unpriced_models: replay.unpricedModels,
    skipped_lines: total(threads, (thread) => thread.skippedLines),
    unreadable_files: reading.sources.length - threads.length,
    assumptions: describeAssumptions(replay, scenario, pricedMs),
  };
}
