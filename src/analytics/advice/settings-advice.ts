import type { Settings } from '../../config/schema.ts';
import { shortFigure } from '../../core/figures.ts';
import { HOUR_MS, MINUTE_MS } from '../../core/time.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { onHost, scenarioWith } from '../replay/scenarios.ts';
import type { Scenario } from '../replay/simulation.ts';
import type { Advice } from './advice.ts';

/** A change of settings, which is priced by replaying `scenario`. */
export interface Candidate extends Omit<Advice, 'saving_usd'> {
  scenario: Scenario;
}

export const SWEEP_GIVES_UP = 'In long sessions the agent loses its old thinking, and must fetch old results back.';
const SUMMARY_GIVES_UP = 'A summary loses detail, and the agent reads some files again.';

function ownSettings(settings: Settings, { levers }: TranscriptReader): Candidate[] {
  const change = <Name extends keyof Settings>(
    id: string,
    name: Name,
    value: Settings[Name],
    title: string,
    gives_up: string,
  ): Candidate[] => {
    const scenario = onHost(scenarioWith(settings, { [name]: value }), levers?.compactsAt);
    return settings[name] === value
      ? []
      : [{ id, title, gives_up, command: `spillway settings set ${name} ${value}`, scenario }];
  };
  const summariseFrom = shortFigure(settings['longSessions.compactFromTokens']);
  return [
    ...(settings['longSessions.mode'] === 'auto'
      ? []
      : change('sweep', 'longSessions.mode', 'sweep', 'Sweep old history', SWEEP_GIVES_UP)),
    ...change(
      'auto',
      'longSessions.mode',
      'auto',
      `Let Spillway summarise sessions that pass ${summariseFrom} tokens`,
      SUMMARY_GIVES_UP,
    ),
    ...change(
      'keep-warm',
      'promptCache.keepWarm',
      true,
      'Keep the cache warm while the agent waits for a tool',
      'Each ping is a small request, 2% of a session’s cost at most.',
    ),
    ...change(
      'idle-pings',
      'promptCache.keepWarmWhileIdle',
      true,
      'Keep the cache warm for a while when you step away',
      'Pings are paid for even when you do not come back, 2% of a session’s cost at most.',
    ),
  ];
}

function hostSettings(settings: Settings, { title, levers }: TranscriptReader): Candidate[] {
  if (!levers) return [];
  const current = onHost(scenarioWith(settings), levers.compactsAt);
  const compactsAt = settings['longSessions.compactFromTokens'];
  const lifetime = (cacheLifetimeMs: number, name: string, gives_up: string): Candidate => ({
    id: `cache-${name}`,
    title: `Use ${title}’s ${name} prompt cache`,
    gives_up,
    command: levers.commands.cacheLifetime(cacheLifetimeMs),
    scenario: { ...current, cacheLifetimeMs },
  });
  return [
    lifetime(HOUR_MS, '1-hour', 'Each write to the cache costs 60% more, so a session with no breaks is dearer.'),
    lifetime(5 * MINUTE_MS, '5-minute', 'Any break of over five minutes pays for the whole context again.'),
    {
      id: 'host-threshold',
      title: `Have ${title} compact at ${shortFigure(compactsAt)} tokens`,
      gives_up: SUMMARY_GIVES_UP,
      command: levers.commands.compactAt(compactsAt),
      scenario: { ...scenarioWith(settings), compactsAt },
    },
  ];
}

/** Every change of one setting that might pay, ours or the host's. */
export function settingCandidates(settings: Settings, reader: TranscriptReader): Candidate[] {
  return [...ownSettings(settings, reader), ...hostSettings(settings, reader)];
}
