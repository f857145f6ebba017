import { ask, session, tell } from './bridge.ts';
import { summariseWhenIdle } from './compaction.ts';
import { watchFirstLoad } from './deferral.ts';
import { replaceableThreshold } from './early-summary.ts';
import type { Engine, Next, SlashCommand, TurnEnd } from './engine.ts';
import { watchForCold } from './fresh-start.ts';
import { stopUnlessAwaited } from './keep-warm.ts';
import type { ModConfig } from './protocol.ts';
import { updateSaving } from './status-line.ts';
import { threadOf } from './threads.ts';

/** A save may take a few turns, as when the agent has to ask something first. */
const TURNS_TO_SAVE = 3;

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

async function offer($: Engine, { settings }: ModConfig): Promise<void> {
  const fromTokens = settings['longSessions.compactFromTokens'];
  const isLarge = ((await $.session.usage()).context.tokens ?? 0) >= fromTokens;
  if (!isLarge && settings.suggestFrom + settings.suggestTo <= 0) return;
  const canBeAuto = isLarge && (await replaceableThreshold($, fromTokens)) !== undefined;
  tell($, (await ask($, 'offer', { canBeAuto }))?.notice);
}

export async function onTurnEnd($: Engine, turn: TurnEnd, next: Next<TurnEnd, object>): Promise<object> {
  const thread = Object.assign(threadOf(turn.agentId), { isWorking: false });
  const answer = await next(turn);
  await stopUnlessAwaited($, thread);
  if (turn.usage && session.config?.active) await ask($, 'turn', turn.usage);
  if (turn.agentId || !session.config?.active) return answer;
  await watchFirstLoad($);
  updateSaving($);
  if (!(await compactIfSaved($, turn)) && turn.reason === 'answer') await offer($, session.config);
  await watchForCold($);
  return answer;
}
