import { messageOf } from '../../../core/user-error.ts';
import { ask, COMMAND_DELAY_MS, session, tell } from './bridge.ts';
import type { CommandAnswer, Engine, Next, SlashCommand, Timer } from './engine.ts';
import { cacheExpiry, threadOf } from './threads.ts';
import { wayBack } from './way-back.ts';

let untilCold: Timer | undefined;

/** Call when a turn ends. If the cache expires before the next one starts, the user is told what that costs. */
export async function watchForCold($: Engine): Promise<void> {
  untilCold?.cancel();
  const [now, expiresAt] = await Promise.all([$.clock.now(), cacheExpiry($, threadOf(undefined))]);
  if (expiresAt === undefined || threadOf(undefined).isWorking) return;
  if (expiresAt > now) untilCold = $.clock.after(expiresAt - now, () => watchForCold($));
  else tell($, (await ask($, 'cold', {}))?.notice);
}

async function startAfresh($: Engine, left: { session: string; transcript: string }): Promise<void> {
  await $.command.run({ command: 'clear' });
  if ((await $.session.id()) === left.session) throw new Error('the client kept this session');
  const way = await wayBack($, { permission_mode: session.permissionMode }, []);
  const { text } = (await ask($, 'fresh', { left, way })) ?? {};
  if (text) await $.session.append({ message: { type: 'user', content: [{ type: 'text', text }] } });
  const begins = text
    ? 'Your next prompt goes out with notes of the last one'
    : 'No notes could be made of the last one';
  $.ui.log(`This is a new session. ${begins}, which is whole: /resume ${left.session}`);
}

/** Answers in place of the command's own text, which is there for clients without mods, so no request is made. */
export async function onFreshCommand(
  $: Engine,
  slash: SlashCommand,
  next: Next<SlashCommand, CommandAnswer>,
): Promise<CommandAnswer> {
  if (session.absence === 'old-client') return next(slash);
  const { config, transcript } = session;
  if (!config?.active || !transcript)
    return { text: 'Spillway is off in this session, so it cannot make notes.', isTextDisplayOnly: true };
  const left = { session: await $.session.id(), transcript };
  $.clock.after(COMMAND_DELAY_MS, () =>
    startAfresh($, left).catch((error) => $.ui.log(`Could not start afresh: ${messageOf(error)}.`)),
  );
  return { text: 'Starting a new session from notes.', isTextDisplayOnly: true };
}
