import { isTyped } from '../wording.ts';
import { ask, askAbout, session, tell, withContext } from './bridge.ts';
import { registerMainCommand } from './commands.ts';
import { creditDeferral, deferRareTools } from './deferral.ts';
import { setWindow } from './early-summary.ts';
import type { ClassicAnswer, ClassicPayload, Engine, Next } from './engine.ts';
import { extendLifetime, resetLifetime } from './lifetime.ts';
import { beforeRequest } from './requests.ts';
import { forgetSaving } from './status-line.ts';
import { forgetThreads, threadOf } from './threads.ts';
import { forgetWaysBack, registerFetchTool, wayBack } from './way-back.ts';

let started: Promise<unknown> | undefined;

async function loadConfig($: Engine): Promise<void> {
  if (!['1', 'true'].includes((await $.env.get('SPILLWAY_DISABLED')) ?? '')) await ask($, 'start', {});
}

/** The client's two start events come in either order, and only this one comes again after a reload. */
export async function onLoad($: Engine, event: object, next: Next<object, object>): Promise<object> {
  started ??= loadConfig($);
  await Promise.all([started, registerMainCommand($)]);
  // A resumed history may hold stubs, though Spillway has since been turned off.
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
    forgetThreads();
    forgetSaving();
    await resetLifetime($, payload);
  }
  // After /clear the session has another id, which may be held out.
  if (!started || payload.source === 'clear') started = loadConfig($);
  // The command hooks in hooks.json test this variable. Most then exit without starting Node, and none tells of a fault.
  await $.env.set('SPILLWAY_MOD', '1');
  const [answer] = await Promise.all([next(payload), started]);
  if (payload.source === 'resume') tell($, (await ask($, 'cold', { isResume: true }))?.notice);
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
  await beforeRequest($, payload);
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
