import type { Runtime } from '../../config/runtime.ts';
import { percentOf, roundedUsd } from '../../core/figures.ts';
import { transcriptStats } from '../../sessions/reader.ts';
import type { Reading, Source } from '../replay/read-recordings.ts';
import { costOfAll, openReplay } from '../replay/replay.ts';
import type { AdviceReport } from './advice.ts';
import { habitsIn } from './habits.ts';
import { prefixAdvice } from './prefix-advice.ts';
import { settingsAdvice } from './settings-advice.ts';

/** Fewer requests say little of how someone works. */
const MIN_REQUESTS = 50;
/** A change is worth a person's attention from this share of the bill, and this sum. */
const MIN_SAVING = { share: 0.005, usd: 0.05 };
const MIN_HABIT_SHARE = 0.02;
const MAX_ADVICE = 6;
/** A few weeks of heavy use. */
const USUAL_MAX_BYTES = 100_000_000;

interface AdviceRequest extends Pick<Reading, 'sources' | 'onProgress'> {
  /** The hosts in which Spillway is installed. */
  installedIn: readonly string[];
  /** Only transcripts that were written to since then. */
  since?: number;
  /** The newest transcripts are read, until they come to this. */
  maxBytes?: number;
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

/** The few changes worth making, from a replay of the user's own sessions. Nothing is changed. */
export function advise(runtime: Runtime, request: AdviceRequest): AdviceReport {
  const { read, unread } = newest(request);
  const replay = openReplay(runtime, { sources: read, onProgress: request.onProgress, isKept: true });
  const billUsd = costOfAll(replay.baseline);
  const isThin = replay.requests < MIN_REQUESTS;
  const isWorthIt = (usd: number, share: number): boolean =>
    !isThin && usd >= Math.max(MIN_SAVING.usd, share * billUsd);
  return {
    advice: [...settingsAdvice(runtime.settings, replay, request.installedIn), ...prefixAdvice(replay)]
      .filter(({ saving_usd }) => isWorthIt(saving_usd, MIN_SAVING.share))
      .sort((a, b) => b.saving_usd - a.saving_usd)
      .slice(0, MAX_ADVICE)
      .map((item) => ({
        ...item,
        saving_usd: roundedUsd(item.saving_usd),
        bill_saved_pct: percentOf(item.saving_usd, billUsd),
      })),
    habits: habitsIn(replay).filter(({ cost_usd }) => isWorthIt(cost_usd, MIN_HABIT_SHARE)),
    too_thin: isThin,
    sessions: replay.sessions,
    requests: replay.requests,
    bill_usd: roundedUsd(billUsd),
    unread_transcripts: unread,
    unpriced_models: replay.unpricedModels,
  };
}
