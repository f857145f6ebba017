import { ask, session } from './bridge.ts';
import { summariseWhenIdle } from './compaction.ts';
import { watchFirstLoad } from './deferral.ts';
import type { Engine, Next, SlashCommand, TurnEnd } from './engine.ts';
import { stopUnlessAwaited } from './keep-warm.ts';
import { updateSaving } from './status-line.ts';
import { threadOf } from './threads.ts';

/** A save may take a few turns, as when the agent has to ask something first. */
const TURNS_TO_SAVE = 3;
/** No offer is due in a smaller context, unless the user has asked for one. */
const SMALL_CONTEXT_TOKENS = 30_000;

let turnsLeftToSave = 0;

/** Only the user's own command arms the compaction, so neither the agent nor a subagent can start one by saving. */
export async function onSaveCommand(
  _$: Engine,
  slash: SlashCommand,
  next: Next<SlashCommand, object>,
): Promise<object> {
  turnsLeftToSave = TURNS_TO_SAVE;
  return next(slash);
}

async function compactIfSaved($: Engine, { reason }: TurnEnd): Promise<boolean> {
  if (turnsLeftToSave === 0) return false;
  turnsLeftToSave--;
  if (!(await ask($, 'saved', {}))?.isWaiting) return false;
  turnsLeftToSave = 0;
  if (reason === 'answer') summariseWhenIdle($);
  else $.ui.log('The checkpoint is saved. Send /compact when you are ready.');
  return true;
}

async function advise($: Engine): Promise<void> {
  const { settings } = session.config ?? {};
  if (!settings || settings['longSessions.mode'] === 'off') return;
  const { tokens = 0, window } = (await $.session.usage()).context;
  if (tokens < SMALL_CONTEXT_TOKENS && settings.suggestFrom <= 0) return;
  const threshold = (await $.session.usage({ breakdown: 'summary' })).context.breakdown?.autoCompactThreshold;
  const clock = { now: await $.clock.now(), cachedAt: threadOf(undefined).cachedAt };
  const { notice } = (await ask($, 'advise', { ...clock, threshold, window })) ?? {};
  if (notice) $.ui.log(notice);
}

export async function onTurnEnd($: Engine, turn: TurnEnd, next: Next<TurnEnd, object>): Promise<object> {
  const thread = Object.assign(threadOf(turn.agentId), { isWorking: false });
  const answer = await next(turn);
  await stopUnlessAwaited($, thread);
  if (turn.agentId || !session.config?.active) return answer;
  await watchFirstLoad($);
  await updateSaving($);
  if (!(await compactIfSaved($, turn)) && turn.reason === 'answer') await advise($);
  return answer;
}
