import type { Settings } from '../../config/schema.ts';
import { shortFigure } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import { HOUR_MS, MINUTE_MS } from '../../core/time.ts';
import type { ClientSetup, TranscriptReader } from '../../sessions/reader.ts';
import { costOfAll, leversOn, type Replay } from '../replay/replay.ts';
import type { Outcome, Scenario } from '../replay/run.ts';
import { LEVERS } from '../savings/levers.ts';
import type { Advice } from './advice.ts';

type Candidate = Omit<Advice, 'saving_usd'> & { change: Partial<Scenario> };
type Wording = Pick<Advice, 'id' | 'title' | 'gives_up'>;

const SWEEP_GIVES_UP = 'In long sessions the agent loses its old thinking, and reads some files again.';

/** Each list is one idea, of which only the best form is given. */
function ideas(settings: Settings, replay: Replay): Candidate[][] {
  const own = <Name extends keyof Settings>(name: Name, value: Settings[Name], wording: Wording): Candidate[] => {
    const change = { settings: { ...settings, [name]: value } };
    return settings[name] === value ? [] : [{ ...wording, command: `spillway settings set ${name} ${value}`, change }];
  };
  const lifetime = (cacheLifetimeMs: number, name: string, gives_up: string): Candidate[] =>
    [...replay.clients.keys()].flatMap(({ title, levers }) => {
      const change = { client: { cacheLifetimeMs, isLifetimeChosen: true } };
      const about = { id: `cache-${name}`, title: `Use ${title}’s ${name} prompt cache`, gives_up, change };
      return levers ? { ...about, command: levers.commands.cacheLifetime(cacheLifetimeMs) } : [];
    });
  const from = shortFigure(settings['longSessions.compactFromTokens']);
  const mode = 'longSessions.mode';
  const sweep = own(mode, 'sweep', { id: 'sweep', title: 'Sweep old history', gives_up: SWEEP_GIVES_UP });
  const auto = own(mode, 'auto', {
    id: 'auto',
    title: `Have sessions summarised once they pass ${from} tokens`,
    gives_up:
      'A summary loses detail, the agent reads some files again, and after a resume you cannot rewind to before it.',
  });
  const warmCache = [
    ...own('promptCache.keepWarm', true, {
      id: 'keep-warm',
      title: 'Keep the cache warm while the agent waits for a tool',
      gives_up: 'Each ping is a small request, 2% of a session’s cost at most.',
    }),
    ...own('promptCache.keepWarmWhileIdle', true, {
      id: 'idle-pings',
      title: 'Keep the cache warm for a while when you step away',
      gives_up: 'Pings are paid for even when you do not come back, 2% of a session’s cost at most.',
    }),
    ...lifetime(HOUR_MS, '1-hour', 'Each write to the cache costs 60% more, so a session with no breaks is dearer.'),
    ...lifetime(5 * MINUTE_MS, '5-minute', 'Any break of over five minutes pays for the whole context again.'),
  ];
  return [settings[mode] === 'auto' ? [] : [...sweep, ...auto], warmCache];
}

function turnOnAdvice(settings: Settings, reader: TranscriptReader, isInstalled: boolean, usd: number): Advice[] {
  if (isInstalled && settings.enabled) return [];
  const { host, title, caveat } = reader;
  const sweeps = leversOn(reader, { levers: ['sweeps'], settings }).length > 0;
  const gives_up = ['Long logs arrive as previews.', sweeps && SWEEP_GIVES_UP, caveat].filter(Boolean).join(' ');
  const step = isInstalled
    ? { id: 'enable', title: `Turn Spillway back on in ${title}`, command: 'spillway settings set enabled true' }
    : { id: 'install', title: `Add Spillway to ${title}`, command: `spillway install ${host}` };
  return [{ ...step, saving_usd: usd, gives_up }];
}

function extrasAdvice({ levers }: TranscriptReader, on: ClientSetup, now: readonly Outcome[]): Advice[] {
  const names = [on.suggests && 'prompt suggestions', on.recaps && 'recaps'].filter(Boolean).join(' and ');
  if (!levers || !names) return [];
  const saving_usd = total(now, (each) => +on.suggests * each.suggestionsUsd + +on.recaps * each.recapsUsd);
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
      const own = threads.flatMap((thread) => outcomes.get(thread) ?? []);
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
