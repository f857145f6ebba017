import type { Runtime } from '../../config/runtime.ts';
import { sweepsUnasked } from '../../config/sweeps-unasked.ts';
import { percentOf, roundedUsd } from '../../core/figures.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { type TranscriptReader, transcriptStats } from '../../sessions/reader.ts';
import { type Replay, type ReplayInput, replayTranscripts, type Source } from '../replay/replay.ts';
import { replayInput } from '../replay/run.ts';
import { onHost, scenarioWith, withinReach, withoutSpillway } from '../replay/scenarios.ts';
import type { CacheMiss } from '../usage/why/request-charge.ts';
import type { Advice, AdviceReport } from './advice.ts';
import { cacheMisses, toHabits } from './habits.ts';
import { newPrefixTally, prefixAdvice, tallyPrefix } from './prefix-advice.ts';
import { SWEEP_GIVES_UP, settingCandidates } from './settings-advice.ts';

/** Fewer requests say little of how someone works. */
const MIN_REQUESTS = 50;
/** A change is worth a person's attention from this share of the bill, and this sum. */
const MIN_SAVING = { share: 0.005, usd: 0.05 };
const MIN_HABIT_SHARE = 0.02;
const MAX_ADVICE = 6;
/** A few weeks of heavy use, which takes about half a minute. */
const USUAL_MAX_BYTES = 100_000_000;

interface AdviceRequest {
  sources: readonly Source[];
  /** The hosts in which Spillway is installed. */
  installedIn: readonly string[];
  /** Only transcripts that were written to since then. */
  since?: number;
  /** The newest transcripts are read, until they come to this. */
  maxBytes?: number;
  onProgress?: ReplayInput['onProgress'];
}

function measure(source: Source): { source: Source; size: number; mtimeMs: number }[] {
  try {
    const stats = transcriptStats(source.reader, source.path);
    return stats ? [{ source, size: stats.size, mtimeMs: stats.mtimeMs }] : [];
  } catch {
    return [];
  }
}

function newest({ sources, since = 0, maxBytes = USUAL_MAX_BYTES }: AdviceRequest): { read: Source[]; unread: number } {
  const recent = sources.flatMap(measure).filter(({ mtimeMs }) => mtimeMs >= since);
  const chosen = new Set<Source>();
  let bytes = 0;
  for (const { source, size } of recent.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    if (bytes < maxBytes) chosen.add(source);
    bytes += size;
  }
  return { read: sources.filter((source) => chosen.has(source)), unread: recent.length - chosen.size };
}

function turnOnAdvice(
  { settings }: Runtime,
  reader: TranscriptReader,
  isInstalled: boolean,
  saving_usd: number,
): Advice[] {
  const { host, title, caveat } = reader;
  const sweeps = sweepsUnasked(withinReach(settings, [reader]));
  const gives_up = ['Long logs arrive as previews.', sweeps && SWEEP_GIVES_UP, caveat].filter(Boolean).join(' ');
  if (!isInstalled)
    return [
      { id: 'install', title: `Add Spillway to ${title}`, saving_usd, gives_up, command: `spillway install ${host}` },
    ];
  const command = 'spillway settings set enabled true';
  return settings.enabled ? [] : [{ id: 'enable', title: 'Turn Spillway back on', saving_usd, gives_up, command }];
}

function adviseOnHost(
  runtime: Runtime,
  reader: TranscriptReader,
  request: AdviceRequest,
): { advice: Advice[]; misses: CacheMiss[][]; replay: Replay<string> } {
  const { settings } = runtime;
  const input = replayInput(runtime, request);
  const candidates = settingCandidates(settings, reader);
  const scenarios = Object.fromEntries([
    ['without', onHost(withoutSpillway(settings), reader.levers?.compactsAt)],
    ['current', onHost(scenarioWith(settings), reader.levers?.compactsAt)],
    ...candidates.map(({ id, scenario }) => [id, scenario]),
  ]);
  const prefix = newPrefixTally();
  const misses: CacheMiss[][] = [];
  const onThread: ReplayInput['onThread'] = (steps, transcript) => {
    tallyPrefix(prefix, steps, transcript);
    misses.push(cacheMisses(steps, input.prices));
  };
  const replay = replayTranscripts<string>({ ...input, onThread }, () => scenarios);
  const saved = (id: string): number => total(replay.threads, ({ outcomes }) => outcomes[id]?.savedUsd ?? 0);
  const byDeferring = total(replay.threads, ({ deferral }) => deferral?.savedUsd ?? 0);
  const advice = [
    ...turnOnAdvice(
      runtime,
      reader,
      request.installedIn.includes(reader.host),
      saved('current') + byDeferring - saved('without'),
    ),
    ...candidates.map(({ scenario: _scenario, ...about }) => ({
      ...about,
      saving_usd: saved(about.id) - saved('current'),
    })),
    ...(reader.levers ? prefixAdvice(prefix, reader.levers.commands) : []),
  ];
  return { advice, misses, replay };
}

/** One of our own settings serves every host, so its savings there add up. */
function mergeByCommand(advice: readonly Advice[]): Advice[] {
  return [...groupedBy(advice, ({ command, title }) => `${command} ${title}`).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, saving_usd: total(same, ({ saving_usd }) => saving_usd) })),
  );
}

/** The few changes worth making, from a replay of the user's own sessions. Nothing is stored or changed. */
export function advise(runtime: Runtime, request: AdviceRequest): AdviceReport {
  const { read, unread } = newest(request);
  const hosts = [...groupedBy(read, ({ reader }) => reader)].map(([reader, sources]) =>
    adviseOnHost(runtime, reader, { ...request, sources }),
  );
  const bills = hosts.flatMap(({ replay }) => [...replay.bills.values()]);
  const billUsd = total(bills, (bill) => bill);
  const requests = total(hosts, ({ replay }) => replay.requests);
  const isThin = requests < MIN_REQUESTS;
  const isWorthIt = (usd: number, share: number): boolean =>
    !isThin && usd >= Math.max(MIN_SAVING.usd, share * billUsd);
  return {
    advice: mergeByCommand(hosts.flatMap(({ advice }) => advice))
      .filter(({ saving_usd }) => isWorthIt(saving_usd, MIN_SAVING.share))
      .sort((a, b) => b.saving_usd - a.saving_usd)
      .slice(0, MAX_ADVICE)
      .map((item) => ({
        ...item,
        saving_usd: roundedUsd(item.saving_usd),
        bill_saved_pct: percentOf(item.saving_usd, billUsd),
      })),
    habits: toHabits(hosts.flatMap(({ misses }) => misses.flat())).filter(({ cost_usd }) =>
      isWorthIt(cost_usd, MIN_HABIT_SHARE),
    ),
    too_thin: isThin,
    sessions: bills.length,
    requests,
    bill_usd: roundedUsd(billUsd),
    unread_transcripts: unread,
    unpriced_models: hosts.flatMap(({ replay }) => replay.unpricedModels),
  };
}
