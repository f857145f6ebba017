import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { MAX_CONTEXT_CHARS } from '../../core/limits.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { ModelUsage, Requests } from '../../hosts/claude-code/mod/long-sessions/protocol.ts';
import { recordInLedger } from '../../store/ledger.ts';
import { cacheOf, pricedRequests } from '../sweep/weigh.ts';
import { beforeSummary } from './before-summary.ts';
import { readableTranscript } from './dialogue-log.ts';
import { forkPrompt, reviewFork } from './fork.ts';
import { updateState } from './session-state.ts';
import { situationOf } from './situation.ts';
import { readCheckpoint } from './store.ts';

/** The price of each kind of token over that of a cache write, in every current Claude model. */
const AS_CACHE_WRITES = { input: 0.8, cacheRead: 0.08, output: 4 };

function isForkWanted(runtime: Runtime, origin: Origin): boolean {
  const setting = runtime.settings['checkpoints.fork'];
  const transcript = readableTranscript(origin);
  if (setting !== 'warm' || !transcript) return setting === 'always';
  const { ageMs, lifetimeMs } = cacheOf(pricedRequests(runtime, transcript), runtime.now());
  return ageMs < lifetimeMs;
}

/** What the mod needs before it lets a summary start. */
export function prepareSummary(
  runtime: Runtime,
  origin: Origin,
  { trigger }: Requests['prepare']['ask'],
): Requests['prepare']['answer'] {
  const situation = situationOf(runtime, origin);
  const can = { maxContextChars: MAX_CONTEXT_CHARS, cliCommand: 'spillway' };
  const { checkpoint, instructions, wasWaiting } = beforeSummary(situation, trigger, can);
  const fork = !wasWaiting && isForkWanted(runtime, origin) ? forkPrompt(situation) : undefined;
  updateState(runtime.home, origin.session, { instructedAt: runtime.now() });
  recordInLedger(runtime, origin, { op: 'checkpoint', baseline: 0, returned: estimateTokens(instructions) });
  return { instructions, checkpoint: checkpoint.path, fork, isSave: checkpoint.header.writer === 'save' };
}

/** The ledger counts tokens that enter the context, so a fork is charged as many of those as cost the same. */
function chargeFork(runtime: Runtime, origin: Origin, usage: ModelUsage): void {
  const written =
    usage.cache_creation_input_tokens +
    usage.input_tokens * AS_CACHE_WRITES.input +
    usage.cache_read_input_tokens * AS_CACHE_WRITES.cacheRead +
    usage.output_tokens * AS_CACHE_WRITES.output;
  recordInLedger(runtime, origin, { op: 'fork', baseline: 0, returned: Math.ceil(written / tokenScale(origin.model)) });
}

export function takeForkReply(
  runtime: Runtime,
  origin: Origin,
  { checkpoint, usage, ...reply }: Requests['review']['ask'],
): Requests['review']['answer'] {
  if (usage) chargeFork(runtime, origin, usage);
  const standIn = readCheckpoint(checkpoint);
  return reviewFork(situationOf(runtime, origin, { path: standIn.header.predecessor }), standIn, reply);
}
