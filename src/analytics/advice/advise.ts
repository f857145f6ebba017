import type { Runtime } from '../../config/runtime.ts';
import { percentOf, roundedUsd } from '../../core/figures.ts';
import { changedSince, type Reading, type Source } from '../derived.ts';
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

interface AdviceRequest extends Reading {
  /** The hosts in which Spillway is installed. */
  installedIn: readonly string[];
  /** Only transcripts that were written to since then. */
  since?: number;
  /** The newest transcripts are read, until they come to this. */
  maxBytes?: number;
}

function newest({ sources, since = 0, maxBytes = USUAL_MAX_BYTES }: AdviceRequest): { read: Source[]; unread: number } {
  const recent = changedSince(sources, since).sort((a, b) => b.mtimeMs - a.mtimeMs);
  const read: Source[] = [];
  let bytes = 0;
  for (const source of recent) {
    if (bytes < maxBytes) read.push(source);
    bytes += source.size;
  }
  return { read, unread: recent.length - read.length };
}

/** The few changes worth making, from a replay of the user's own sessions. Nothing is changed. */
export function advise(runtime: Runtime, request: AdviceRequest): AdviceReport {
  const { read, unread } = newest(request);
  const replay = openReplay(runtime, { sources: read, onProgress: request.onProgress }, { isKept: true });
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
