import type { Runtime } from '../../config/runtime.ts';
import { loadPrices } from '../../cost/prices.ts';
import { describeAssumptions } from './assumptions.ts';
import { previewerFor } from './recorded-result.ts';
import { type ReplayInput, replayTranscripts } from './replay.ts';
import { type ReplayReport, toReport } from './report.ts';
import { type ReplayMode, reportScenarios, settingsInMode } from './scenarios.ts';

type ReplayRequest = Pick<ReplayInput, 'sources' | 'onProgress'>;

export function replayInput(runtime: Runtime, request: ReplayRequest): ReplayInput {
  const { settings, home } = runtime;
  return { ...request, settings, prices: loadPrices(home), previewerFor: (reader) => previewerFor(runtime, reader) };
}

/** What Spillway would have saved in these transcripts, under the runtime's settings. Nothing is stored. */
export function runReplay(
  runtime: Runtime,
  request: ReplayRequest,
  mode: ReplayMode = runtime.settings['longSessions.mode'],
): ReplayReport & { assumptions: string[] } {
  const input = { ...replayInput(runtime, request), settings: settingsInMode(runtime.settings, mode) };
  const compactsAt = request.sources.find(({ reader }) => reader.levers)?.reader.levers?.compactsAt;
  const replay = replayTranscripts(input, ({ levers }) => reportScenarios(input.settings, levers?.compactsAt));
  const readers = request.sources.map(({ reader }) => reader);
  const assumptions = describeAssumptions(input.settings, readers, input.prices.date);
  return { ...toReport(replay, mode, compactsAt), assumptions };
}
