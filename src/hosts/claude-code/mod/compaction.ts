import { shortFigure } from '../../../core/figures.ts';
import { ask, runWhenIdle, session } from './bridge.ts';
import type { Compaction, CompactionResult, Engine, Next } from './engine.ts';
import { summariseWithFork } from './fork.ts';
import { expectSummary } from './notes.ts';
import { RECORDED_AFTER_MS, type Requests } from './protocol.ts';

/** Marks a compaction as the one that we queued. */
const QUEUED = 'spillway:checkpoint';
/** We have queued a summary, and no other has come first. */
let isSummaryDue: boolean | undefined;

async function afterSummary(
  $: Engine,
  { checkpoint, fork, writer }: Requests['prepare']['answer'],
  { tokensBefore, tokensAfter }: CompactionResult,
): Promise<void> {
  const described = (fork || writer !== 'model-free') && (await ask($, 'describe', { checkpoint }));
  const sizes =
    tokensBefore && tokensAfter && ` from ${shortFigure(tokensBefore)} to ${shortFigure(tokensAfter)} tokens`;
  if (described) $.ui.log(`Compacted${sizes || ''}. ${described.notice}`);
  const when = session.config?.settings.autoRehydrate;
  if (when === 'always' || (when === 'after-save' && writer === 'save'))
    runWhenIdle($, { command: 'spillway:rehydrate', args: '--auto' });
}

export function summariseWhenIdle($: Engine): void {
  isSummaryDue = true;
  runWhenIdle($, { command: 'compact', args: QUEUED });
}

/** Only the main conversation has checkpoints. Whatever fails on our side, the compaction goes ahead. */
export async function onCompact(
  $: Engine,
  compaction: Compaction,
  next: Next<Compaction, CompactionResult>,
): Promise<CompactionResult> {
  expectSummary(compaction);
  if (compaction.agentId) return next(compaction);
  const { trigger } = compaction;
  const isQueued = compaction.instructions === QUEUED;
  if (isQueued && isSummaryDue === false) return { skip: 'The conversation has just been compacted.' };
  if (isSummaryDue && trigger !== 'precompute') isSummaryDue = false;
  const isOn = session.config?.active && session.config.settings['checkpoints.enabled'];
  const prepared = isOn ? await ask($, 'prepare', { trigger }) : undefined;
  const asked = isQueued ? '' : compaction.instructions;
  if (!prepared) return next({ ...compaction, instructions: asked });

  const instructions = [asked, prepared.instructions].filter(Boolean).join('\n\n');
  const summarise = (): Promise<CompactionResult> => next({ ...compaction, instructions });
  const result = await (prepared.fork
    ? summariseWithFork($, prepared.checkpoint, prepared.fork, summarise)
    : summarise());
  if (result.messages && trigger !== 'precompute')
    $.clock.after(RECORDED_AFTER_MS, () => afterSummary($, prepared, result));
  return result;
}
