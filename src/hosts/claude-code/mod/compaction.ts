import { shortFigure } from '../../../core/figures.ts';
import { ask, runWhenIdle, session } from './bridge.ts';
import type { Compaction, CompactionResult, Engine, ModelReply, Next } from './engine.ts';
import type { Requests } from './protocol.ts';
import { sweepInstead } from './sweep.ts';

const CORRECTION = { maxTokens: 8000, timeoutMs: 90_000 };
/** The client records a compaction, and the files that it put back, only after our hook has returned. */
const RECORDED_AFTER_MS = 1000;
/** Marks a compaction as the one that we queued. */
const QUEUED = 'spillway:checkpoint';
/** We have queued a summary, and no other has come first. */
let isSummaryDue: boolean | undefined;
const REFUSED: ModelReply = { reason: 'the client refused the request' };

/** Some gateways report only what a fork wrote. It has read the whole context all the same. */
async function forkSession($: Engine, prompt: string): Promise<ModelReply> {
  const [{ context }, reply] = await Promise.all([$.session.usage(), $.model.fork({ prompt })]);
  const { usage } = reply;
  if (
    !usage?.output_tokens ||
    usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens > 0
  )
    return reply;
  return { ...reply, usage: { ...usage, cache_read_input_tokens: context.tokens ?? 0 } };
}

/** The child checks each draft, stores it mended, and says whether another attempt is due. */
async function finishFork($: Engine, checkpoint: string, first: Promise<ModelReply>): Promise<void> {
  let reply = await first;
  for (let attempt = 1; ; attempt++) {
    const { text, reason, usage } = reply;
    const prompt = (await ask($, 'review', { checkpoint, attempt, text, reason, usage }))?.correction;
    if (!prompt) return;
    reply = await $.model.complete({ model: await $.session.model(), prompt, ...CORRECTION }).catch(() => REFUSED);
  }
}

async function afterSummary(
  $: Engine,
  { checkpoint, isSave }: Requests['prepare']['answer'],
  { tokensBefore, tokensAfter }: CompactionResult,
): Promise<void> {
  const described = await ask($, 'describe', { checkpoint });
  const sizes =
    tokensBefore && tokensAfter && ` from ${shortFigure(tokensBefore)} to ${shortFigure(tokensAfter)} tokens`;
  if (described) $.ui.log(`Compacted${sizes || ''}. ${described.notice}`);
  const when = session.config?.settings.autoRehydrate;
  if (when === 'always' || (when === 'after-save' && isSave))
    runWhenIdle($, { command: 'spillway:rehydrate', args: '--auto' });
}

export function summariseWhenIdle($: Engine): void {
  isSummaryDue = true;
  runWhenIdle($, { command: 'compact', args: QUEUED });
}

/** Acts on the main conversation only. Whatever fails on our side, the compaction goes ahead. */
export async function onCompact(
  $: Engine,
  compaction: Compaction,
  next: Next<Compaction, CompactionResult>,
): Promise<CompactionResult> {
  if (compaction.agentId) return next(compaction);
  const swept = await sweepInstead($, compaction);
  if (swept) return swept;
  const { trigger } = compaction;
  const isQueued = compaction.instructions === QUEUED;
  if (isQueued && isSummaryDue === false) return { skip: 'The conversation has just been compacted.' };
  if (isSummaryDue && trigger !== 'precompute') isSummaryDue = false;
  const isOn = session.config?.active && session.config.settings['checkpoints.enabled'];
  const prepared = isOn ? await ask($, 'prepare', { trigger }) : undefined;
  const asked = isQueued ? '' : compaction.instructions;
  if (!prepared) return next({ ...compaction, instructions: asked });

  const fork = prepared.fork ? forkSession($, prepared.fork).catch(() => REFUSED) : undefined;
  const written = fork && finishFork($, prepared.checkpoint, fork);
  const instructions = [asked, prepared.instructions].filter(Boolean).join('\n\n');
  const [result] = await Promise.all([next({ ...compaction, instructions }), written]);
  if (result.messages && trigger !== 'precompute')
    $.clock.after(RECORDED_AFTER_MS, () => afterSummary($, prepared, result));
  return result;
}
