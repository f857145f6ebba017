import { ask } from './bridge.ts';
import type { Engine, ModelReply } from './engine.ts';

/** How long the user is kept waiting for a checkpoint once the summary is ready, corrections included. */
const FORK_WAIT_MS = 45_000;
const CORRECTION = { maxTokens: 8000, timeoutMs: 90_000 };
const REFUSED: ModelReply = { reason: 'the client refused the request' };
const LATE: ModelReply = { reason: `it had not answered ${FORK_WAIT_MS / 1000} s after the summary` };

/** Some gateways report only what a fork wrote. It has read the whole context all the same. */
async function forkSession($: Engine, prompt: string, signal: AbortSignal): Promise<ModelReply> {
  const [{ context }, reply] = await Promise.all([$.session.usage(), $.model.fork({ prompt }, { signal })]);
  const { usage } = reply;
  const read = usage && usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
  if (!usage?.output_tokens || read) return reply;
  return { ...reply, usage: { ...usage, cache_read_input_tokens: context.tokens ?? 0 } };
}

/** The child checks each draft, stores it repaired, and says whether another attempt is due. */
async function writeCheckpoint($: Engine, checkpoint: string, prompt: string, signal: AbortSignal): Promise<void> {
  const late = new Promise<ModelReply>((resolve) => signal.addEventListener('abort', () => resolve(LATE)));
  const correct = async (correction: string): Promise<ModelReply> =>
    $.model.complete({ model: await $.session.model(), prompt: correction, ...CORRECTION }, { signal });
  let request = forkSession($, prompt, signal);
  for (let attempt = 1; ; attempt++) {
    const { text, reason, usage } = await Promise.race([late, request.catch(() => REFUSED)]);
    const correction = (await ask($, 'review', { checkpoint, attempt, text, reason, usage }))?.correction;
    if (!correction || signal.aborted) return;
    request = correct(correction);
  }
}

/** Has a fork of the session write the checkpoint while the client summarises, and shows the user that it is running. */
export async function summariseWithFork<Result>(
  $: Engine,
  checkpoint: string,
  prompt: string,
  summarise: () => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  $.ui.status(`A fork is writing the checkpoint (at most ${FORK_WAIT_MS / 1000} s beyond the summary)`);
  const written = writeCheckpoint($, checkpoint, prompt, stop.signal).finally(() => $.ui.status(undefined));
  try {
    const result = await summarise();
    const timer = $.clock.after(FORK_WAIT_MS, () => stop.abort());
    await written;
    timer.cancel();
    return result;
  } finally {
    stop.abort();
  }
}
