import type { Settings } from '../../config/schema.ts';
import { CHECKPOINT_TOKENS, STUB_TOKENS, type SummaryCharge, USUAL_SUMMARY } from '../../cost/costs.ts';
import { earlyPreviewChars } from '../../pipeline/spill/shorten.ts';
import { counted, percentOf } from '../savings/figures.ts';
import { PESSIMISTIC_SUMMARY, type ReplayMode } from './replay.ts';
import { FETCH_BACK_WINDOW_REQUESTS } from './sight.ts';

const rebuilding = ({ rebuiltTokens, extraRequests }: SummaryCharge): string =>
  `${counted(rebuiltTokens, 'token')} read again in ${counted(extraRequests, 'extra request')}`;

function earlyPreviews(settings: Settings): string {
  const from = earlyPreviewChars(settings);
  return from < settings.maxInlineChars
    ? `, as do shell, search and MCP results from ${from.toLocaleString('en-US')}, source text and diffs apart`
    : '';
}

export function assumptionsOf(mode: ReplayMode, settings: Settings, pricesDate: string): string[] {
  const always = [
    'The agent does just what it did, apart from fetching back. A real one may do better or worse.',
    `Results of ${counted(settings.minReduceChars, 'character')} or more lose noise; those over ${settings.maxInlineChars.toLocaleString('en-US')} get a preview${earlyPreviews(settings)}. Failed commands are shortened too, which takes a client with mods.`,
    'The baseline is what the transcript shows the model was sent. Output that the host had saved to a file is left as it is.',
    `Tokens are estimates, scaled by model. Each is priced at API prices of ${pricesDate} in every request that carried it, as a cache read or write, until a compaction.`,
    `A result is fetched back when a call in the next ${FETCH_BACK_WINDOW_REQUESTS} requests uses a file name, identifier or line that only its hidden part held. That costs one extra request and the whole result. A need that left no such trace is missed.`,
    'Not replayed: RTK and the head cap, recall, memories, notices, and the widening of previews after fetch-backs.',
  ];
  if (mode !== 'auto') return always;
  return [
    ...always,
    'The policy acts in the main conversation only: when a turn ends, the last one included, and again, with a sweep only, if the cache then goes cold. It cannot see ahead. Recorded compactions stay as they were.',
    `No change may cost more than ${percentOf(settings['longSessions.maxRisk'], 1)}% of what its session has cost so far.`,
    `A sweep leaves a stub of ${STUB_TOKENS} tokens for each item and rewrites the cache from the system prompt on. Edit bodies ${settings['longSessions.sweepEdits'] ? 'are' : 'are not'} swept. Dropped thinking is not credited.`,
    'A swept item is fetched back when any later call in its context uses something that only it held, or edits the file it showed.',
    `A summary needs a context of ${counted(settings['longSessions.compactFromTokens'], 'token')}. It costs two reads of the context, ${counted(USUAL_SUMMARY.outputTokens + CHECKPOINT_TOKENS, 'output token')} with its checkpoint, and ${rebuilding(USUAL_SUMMARY)}; in the pessimistic case, ${rebuilding(PESSIMISTIC_SUMMARY)}.`,
    'No real model has been tried on swept history, and what a summary does to the quality of the work is not measured.',
  ];
}
