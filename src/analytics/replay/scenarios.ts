import type { Settings } from '../../config/schema.ts';
import { sweepsUnasked } from '../../config/sweeps-unasked.ts';
import { HOST_SUMMARY_REREADING, SUMMARY_REREADING, SWEEP_REREADING } from '../../cost/costs.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import type { Scenario } from './simulation.ts';

/** `spill` is shortening alone. Any other is a value of `longSessions.mode`, with the rest of the user's settings. */
export type ReplayMode = 'spill' | Settings['longSessions.mode'];

export const HARSH_REREADING: Scenario['rereading'] = {
  sweep: { tokens: 25_000, requests: 10 },
  summary: { tokens: 80_000, requests: 20 },
};
const NO_PINGS = { 'promptCache.keepWarm': false };

export function settingsInMode(settings: Settings, mode: ReplayMode): Settings {
  if (mode !== 'spill') return { ...settings, 'longSessions.mode': mode };
  return { ...settings, ...NO_PINGS, 'longSessions.mode': 'off', 'promptCache.deferTools': false };
}

/** Spillway as it would run with these settings. Nobody is taken to accept what `suggest` offers. */
export function scenarioWith(settings: Settings, changes: Partial<Settings> = {}): Scenario {
  const changed = { ...settings, ...changes };
  const mode = changed['longSessions.mode'];
  return {
    settings: { ...changed, 'longSessions.mode': mode === 'suggest' ? 'off' : mode },
    previews: true,
    sweeps: true,
    rereading: { sweep: SWEEP_REREADING, summary: SUMMARY_REREADING },
  };
}

/** The same on a host that summarises by itself at `compactsAt`. */
export function onHost(scenario: Scenario, compactsAt: number | undefined): Scenario {
  const summary = scenario.settings['longSessions.mode'] === 'auto' ? SUMMARY_REREADING : HOST_SUMMARY_REREADING;
  return { ...scenario, compactsAt, rereading: { ...scenario.rereading, summary } };
}

/** Leaves out what Spillway cannot do on any of these hosts. */
export function withinReach(settings: Settings, readers: readonly TranscriptReader[]): Settings {
  if (readers.some(({ levers }) => levers)) return settings;
  const sweeps = sweepsUnasked(settings) && readers.some(({ canSweep }) => canSweep);
  return { ...settingsInMode(settings, 'spill'), 'longSessions.mode': sweeps ? 'sweep' : 'off' };
}

export function withoutSpillway(settings: Settings): Scenario {
  return { ...scenarioWith(settingsInMode(settings, 'spill')), previews: false };
}

export type ReportScenario = 'spill' | 'sweep' | 'summary' | 'history' | 'all' | 'harsh' | 'todayAlone' | 'todayAll';

/** What `replay` reports. From `spill` through `sweep` and `history` to `all`, each adds one way of saving. */
export function reportScenarios(settings: Settings, compactsAt: number | undefined): Record<ReportScenario, Scenario> {
  const all = scenarioWith(settings);
  const mode = all.settings['longSessions.mode'];
  const history = scenarioWith(settings, NO_PINGS);
  return {
    spill: scenarioWith(settingsInMode(settings, 'spill')),
    sweep: scenarioWith(settings, { ...NO_PINGS, 'longSessions.mode': mode === 'auto' ? 'sweep' : mode }),
    summary: mode === 'auto' ? { ...history, sweeps: false } : history,
    history,
    all,
    harsh: { ...all, rereading: HARSH_REREADING },
    todayAlone: onHost(withoutSpillway(settings), compactsAt),
    todayAll: onHost(all, compactsAt),
  };
}
