import type { Settings } from '../../config/schema.ts';
import { shortFigure } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import { HOUR_MS, MINUTE_MS } from '../../core/time.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { costOfAll, leversOn, type Outcomes, type Replay } from '../replay/replay.ts';
import type { Scenario } from '../replay/run.ts';
import { LEVERS } from '../savings/levers.ts';
import type { Advice } from './advice.ts';

type Candidate = Omit<Advice, 'saving_usd'> & { change: Partial<Scenario> };

const SWEEP_GIVES_UP = 'In long sessions the agent loses its old thinking, and reads some files again.';

/** Each list is one idea, of which only the best form is given. */
function ideas(settings: Settings, replay: Replay): Candidate[][] {
  const own = <Name extends keyof Settings>(
    id: string,
    name: Name,
    value: Settings[Name],
    title: string,
    gives_up: string,
  ): Candidate[] => {
    const change = { settings: { ...settings, [name]: value } };
    return settings[name] === value
      ? []
      : [{ id, title, gives_up, command: `spillway settings set ${name} ${value}`, change }];
  };
  const lifetime = (cacheLifetimeMs: number, name: string, gives_up: string): Candidate[] =>
    [...replay.clients.keys()].flatMap(({ title, levers }) => {
      const change = { client: { cacheLifetimeMs, isLifetimeChosen: true } };
      const about = { id: `cache-${name}`, title: `Use ${title}’s ${name} prompt cache`, gives_up, change };
      return levers ? { ...about, command: levers.commands.cacheLifetime(cacheLifetimeMs) } : [];
    });
  const from = shortFigure(settings['longSessions.compactFromTokens']);
  const mode = 'longSessions.mode';
  return [
    [
      ...(settings[mode] === 'auto' ? [] : own('sweep', mode, 'sweep', 'Sweep old history', SWEEP_GIVES_UP)),
      ...own(
        'auto',
        mode,
        'auto',
        `Have sessions summarised once they pass ${from} tokens`,
        'A summary loses detail, the agent reads some files again, and after a resume you cannot rewind to before it.',
      ),
    ],
    [
      ...own(
        'keep-warm',
        'promptCache.keepWarm',
        true,
        'Keep the cache warm while the agent waits for a tool',
        'Each ping is a small request, 2% of a session’s cost at most.',
      ),
      ...own(
        'idle-pings',
        'promptCache.keepWarmWhileIdle',
        true,
        'Keep the cache warm for a while when you step away',
        'Pings are paid for even when you do not come back, 2% of a session’s cost at most.',
      ),
      ...lifetime(HOUR_MS, '1-hour', 'Each write to the cache costs 60% more, so a session with no breaks is dearer.'),
      ...lifetime(5 * MINUTE_MS, '5-minute', 'Any break of over five minutes pays for the whole context again.'),
    ],
  ];
}

function turnOnAdvice(
  settings: Settings,
  reader: TranscriptReader,
  isInstalled: boolean,
  saving_usd: number,
): Advice[] {
  const { host, title, caveat } = reader;
  const sweeps = leversOn(reader, { levers: ['sweeps'], settings }).length > 0;
  const gives_up = ['Long logs arrive as previews.', sweeps && SWEEP_GIVES_UP, caveat].filter(Boolean).join(' ');
  const command = isInstalled ? 'spillway settings set enabled true' : `spillway install ${host}`;
  if (!isInstalled) return [{ id: 'install', title: `Add Spillway to ${title}`, saving_usd, gives_up, command }];
  return settings.enabled
    ? []
    : [{ id: 'enable', title: `Turn Spillway back on in ${title}`, saving_usd, gives_up, command }];
}

function extrasAdvice(
  { levers }: TranscriptReader,
  on: { suggests: boolean; recaps: boolean },
  now: Outcomes,
): Advice[] {
  const names = [on.suggests && 'prompt suggestions', on.recaps && 'recaps'].filter(Boolean).join(' and ');
  if (!levers || !names) return [];
  const saving_usd = total(
    [...now.values()],
    (each) => +on.suggests * each.suggestionsUsd + +on.recaps * each.recapsUsd,
  );
  const title = `Turn off ${names}, which read the whole context each time`;
  const gives_up =
    'You go without them. No transcript logs their cost, so this takes them to be on wherever you typed.';
  return [{ id: 'suggestions-and-recaps', title, saving_usd, gives_up, command: levers.commands.stopExtras(on) }];
}

/** Every change of one setting that might pay, ours or the host's, priced by replaying it. */
export function settingsAdvice(settings: Settings, replay: Replay, installedIn: readonly string[]): Advice[] {
  const current: Scenario = { levers: LEVERS, settings };
  const outcomes = replay.play(current);
  const priced = ({ change, ...about }: Candidate): Advice => ({
    ...about,
    saving_usd: costOfAll(outcomes) - costOfAll(replay.play({ ...current, ...change })),
  });
  return [
    ...[...replay.clients].flatMap(([reader, client]) => {
      const threads = replay.threads.filter((thread) => thread.reader === reader);
      const saved = costOfAll(replay.baseline, threads) - costOfAll(outcomes, threads);
      const own = new Map([...outcomes].filter(([thread]) => thread.reader === reader));
      const extras = client ? extrasAdvice(reader, client, own) : [];
      return [...turnOnAdvice(settings, reader, installedIn.includes(reader.host), saved), ...extras];
    }),
    ...ideas(settings, replay).flatMap((forms) =>
      forms
        .map(priced)
        .sort((a, b) => b.saving_usd - a.saving_usd)
        .slice(0, 1),
    ),
  ];
}
