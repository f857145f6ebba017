import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { counted, shortFigure } from '../../core/figures.ts';
import { readableTranscript, readContextRows, readingStart } from '../../hosts/claude-code/context-rows.ts';
import type { Requests } from '../../hosts/claude-code/mod/protocol.ts';
import { conversationOf, sweptRows } from '../../hosts/claude-code/swept-rows.ts';
import { recordInLedger } from '../../store/ledger.ts';
import { SWEEP_RULE } from './keep-item.ts';
import { planSweep } from './plan.ts';
import { sweep } from './sweep.ts';
import { pricedRequests, weighSession } from './weigh.ts';

/** Answers a compaction with a swept conversation: when asked to, or when that beats the host's own summary. */
export function sweepAtCompaction(
  runtime: Runtime,
  origin: Origin,
  { rows, isAsked }: Requests['sweep']['ask'],
): Requests['sweep']['answer'] {
  const transcript = readableTranscript(origin);
  if (!transcript) return { notice: 'Nothing was swept: the session has no transcript to check the result against.' };
  const context = readContextRows(transcript, readingStart(transcript));
  const plan = planSweep(conversationOf(rows), context, runtime.settings);
  const recent = runtime.settings['longSessions.keepRecent'];
  if (plan.items.length === 0)
    return { notice: `Nothing to sweep: no large result is older than the last ${recent} replies.` };
  const isBest = (): boolean =>
    weighSession(runtime, origin.session, pricedRequests(runtime, transcript), plan, true)?.action === 'sweep';
  if (!isAsked && !isBest()) return {};
  return {
    rows: sweep(runtime, { ...origin, model: context.model }, plan, (stubs) => sweptRows(rows, stubs, context)),
    files: plan.items.flatMap(({ call }) => (call.name === 'Read' && call.path) || []),
    notice: `Swept ${counted(plan.items.length, 'old result')} to artifacts: about ${shortFigure(plan.freedTokens)} tokens less.`,
  };
}

export function chargeReread(runtime: Runtime, origin: Origin, { callId, tokens }: Requests['reread']['ask']): object {
  recordInLedger(runtime, origin, {
    op: 'fetch-back',
    callId,
    tool: 'Read',
    rule: SWEEP_RULE,
    baseline: 0,
    returned: tokens,
  });
  return {};
}
