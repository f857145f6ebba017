import { isOlder } from '../../../core/versions.ts';
import { LEAST_MOD_CLIENT } from '../capabilities.ts';
import { isTyped } from '../wording.ts';
import { ask, askAbout, session, tell, withContext } from './bridge.ts';
import { registerMainCommand } from './commands.ts';
import { creditDeferral, deferRareTools } from './deferral.ts';
import { setWindow } from './early-summary.ts';
import type { ClassicAnswer, ClassicPayload, Engine, Next } from './engine.ts';
import { beforeRequest } from './keep-warm.ts';
import { extendLifetime, resetLifetime } from './lifetime.ts';
import { forgetThreads, threadOf } from './threads.ts';
import { forgetWaysBack, registerFetchTool, wayBack } from './way-back.ts';

async function begin($: Engine, id: string): Promise<void> {
  const [{ version }, disabled] = await Promise.all([$.session.version(), $.env.get('SPILLWAY_DISABLED')]);
  if (isOlder(version, LEAST_MOD_CLIENT)) session.absence = 'old-client';
  else if (disabled === '1' || disabled === 'true') session.absence = 'disabled';
  // This tells our command hooks, and our CLI, that the mod serves the session.
  else await $.env.set('SPILLWAY_MOD', id);
  // It is not waited for here, so that the child starts while the session's own hooks run.
  session.loading = ask($, 'start', {});
}

/** The client's two start events come in either order, and only this one comes again after a reload. */
export async function onLoad($: Engine, event: object, next: Next<object, object>): Promise<object> {
  if (!session.loading) await begin($, await $.session.id());
  if (session.absence !== 'old-client') await Promise.all([session.loading, registerMainCommand($)]);
  // A resumed history may hold previews, though Spillway has since been turned off.
  if (session.config?.active || (session.config && session.isNew === false)) await registerFetchTool($);
  if (session.config?.active) await deferRareTools($);
  return next(event);
}

export async function onSessionStart(
  $: Engine,
  payload: ClassicPayload,
  next: Next<ClassicPayload, object>,
): Promise<object> {
  if (!payload.agent_id) session.transcript = payload.transcript_path;
  if (!payload.agent_id && payload.source !== 'compact') {
    session.isNew = payload.source === 'startup' || payload.source === 'clear';
    session.lastShortened = undefined;
    session.savedUsd = undefined;
    forgetThreads();
    await resetLifetime($, payload);
    // After /clear or /resume the session has another id, which may be held out or turned off.
    await begin($, payload.session_id);
  }
  const [answer] = await Promise.all([next(payload), session.loading]);
  if (payload.source === 'resume') tell($, (await ask($, 'cold', { resumedAt: await $.clock.now() }))?.notice);
  return answer;
}

export async function onPrompt(
  $: Engine,
  payload: ClassicPayload,
  next: Next<ClassicPayload, ClassicAnswer>,
): Promise<ClassicAnswer> {
  session.permissionMode = payload.permission_mode;
  if (!payload.agent_id) session.transcript = payload.transcript_path;
  forgetWaysBack();
  const [answer, way] = await Promise.all([
    next(payload),
    session.config?.active ? wayBack($, payload, []) : undefined,
  ]);
  const { prompt: text = '' } = payload;
  if (session.isNew && !payload.agent_id) threadOf(undefined).prompt = text;
  const isOurs = session.config && answer.block === undefined && isTyped(text);
  const { context, notice } = (isOurs && (await askAbout($, payload, 'prompt', { text, way }))) || {};
  tell($, notice);
  const answered = withContext(answer, context);
  const { isWorking, cachedAt } = threadOf(payload.agent_id);
  // A prompt that is typed while the agent works joins a request that its tools are still holding up.
  if (isWorking || answer.block !== undefined || answer.preventContinuation) return answered;
  if (session.isNew && cachedAt === undefined && !payload.agent_id) await creditDeferral($);
  if (!payload.agent_id) await Promise.all([setWindow($), extendLifetime($)]);
  await beforeRequest($, payload.agent_id);
  return answered;
}

export async function onStop(
  $: Engine,
  payload: ClassicPayload,
  next: Next<ClassicPayload, ClassicAnswer>,
): Promise<ClassicAnswer> {
  const answer = await next(payload);
  const lastMessage = payload.last_assistant_message ?? '';
  if (session.config && answer.block === undefined)
    tell($, (await askAbout($, payload, 'stop', { lastMessage }))?.notice);
  return answer;
}
