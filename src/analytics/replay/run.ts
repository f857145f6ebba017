import type { Runtime } from '../../config/runtime.ts';
import { loadPrices } from '../../cost/prices.ts';
import { assumptionsOf } from './assumptions.ts';
import { previewerFor } from './recorded-result.ts';
import { type ReplayInput, replayTranscripts } from './replay.ts';
import { type ReplayReport, reportOf } from './report.ts';

/** What Spillway would have saved in these transcripts, under the runtime's settings. Nothing is stored. */
export function runReplay(
  runtime: Runtime,
  request: Pick<ReplayInput, 'paths' | 'mode' | 'onProgress'>,
): ReplayReport & { assumptions: string[] } {
  const { settings, home } = runtime;
  const prices = loadPrices(home);
  const replay = replayTranscripts({ ...request, settings, prices, preview: previewerFor(runtime) });
  return { ...reportOf(replay, prices), assumptions: assumptionsOf(request.mode, settings, prices.date) };
}
