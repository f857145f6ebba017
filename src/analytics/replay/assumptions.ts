import type { Settings } from '../../config/schema.ts';
import { sweepsUnasked } from '../../config/sweeps-unasked.ts';
import { counted, percentOf } from '../../core/figures.ts';
import {
  CACHED_PREFIX_SHARE,
  type Rereading,
  STUB_TOKENS,
  SUMMARY_OUTPUT_TOKENS,
  SUMMARY_REREADING,
  SWEEP_REREADING,
} from '../../cost/costs.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { HARSH_REREADING, withinReach } from './scenarios.ts';
import { KEPT_CACHE_MISS_RATE } from './simulate.ts';

const readAgain = ({ tokens, requests }: Rereading): string =>
  `${counted(tokens, 'token')} read again in ${counted(requests, 'extra request')}`;

export function describeAssumptions(
  wanted: Settings,
  readers: readonly TranscriptReader[],
  pricesDate: string,
): string[] {
  const settings = withinReach(wanted, readers);
  const mode = settings['longSessions.mode'];
  const sweeps = sweepsUnasked(settings);
  return [
    'The agent does just what it did, apart from fetching back. A real one may do better or worse.',
    `The baseline is what the transcript shows the model was sent. Tokens are estimates, priced at each model’s API prices of ${pricesDate}, as a cache read or write in every request that carried them.`,
    'Something hidden is fetched back, whole and in an extra request, when any later call uses a file name, identifier or line that only it held, or edits the file that it showed.',
    sweeps &&
      `The policy is asked before each request, and cannot see ahead. No change may cost more than ${percentOf(settings['longSessions.maxRisk'], 1)}% of what its session has cost so far. Recorded compactions stay as they were, except in the figure for today’s client.`,
    sweeps &&
      `A sweep drops thinking, leaves about ${STUB_TOKENS} tokens for each result, and keeps only ${percentOf(CACHED_PREFIX_SHARE, 1)}% of the system prompt cached. For needs that leave no trace it is charged ${readAgain(SWEEP_REREADING)}; in the harsh case, ${readAgain(HARSH_REREADING.sweep)}.`,
    mode === 'auto' &&
      `A summary costs two reads of the context, ${counted(SUMMARY_OUTPUT_TOKENS, 'output token')} with its checkpoint, and ${readAgain(SUMMARY_REREADING)}; in the harsh case, ${readAgain(HARSH_REREADING.summary)}.`,
    settings['promptCache.keepWarm'] &&
      `Pings keep the cache warm during commands, MCP calls and subagents${settings['promptCache.keepWarmWhileIdle'] ? ', and while you are away, with the client taken to stay open' : ''}. Even so, ${percentOf(KEPT_CACHE_MISS_RATE, 1)}% of returns miss it.`,
    settings['promptCache.deferTools'] &&
      'Deferred tools are sized as in today’s client, whatever the recorded one had. Loading one costs a request; in the harsh case, a cache miss too.',
    sweeps &&
      'No real model has been tried on swept history, so what it does to the quality of the work is not measured.',
    'Not replayed: RTK and the head cap, recall, memories and notices.',
  ].filter((line) => line !== false);
}
