import type { ClassicPayload, Next } from '../engine.ts';
import type { SessionEngine, SlashCommand, Timer } from './engine.ts';
import type { Envelope, Requests } from './protocol.ts';

const PROCESS_TIMEOUT_MS = 40_000;
/** The client refuses a command while a hook that the turn waits on is still running. */
const COMMAND_DELAY_MS = 100;

/** What is known only from one event to the next. Whatever must outlast a reload is kept on disk by the bundle. */
export const live: {
  transcript?: string;
  idleTimer?: Timer;
  /** We have queued a summary, and no other has come first. */
  isSummaryDue?: boolean;
} = {};

/** Each prompt and each start names the transcript, and ends an idle spell. */
export async function onActivity(
  _$: SessionEngine,
  payload: ClassicPayload & { transcript_path?: string; agent_id?: string },
  next: Next<ClassicPayload, object>,
): Promise<object> {
  if (!payload.agent_id) live.transcript = payload.transcript_path;
  live.idleTimer?.cancel();
  return next(payload);
}

/** Gives undefined on any fault, which the bundle records. */
export async function ask<Kind extends keyof Requests>(
  $: SessionEngine,
  kind: Kind,
  question: Requests[Kind]['ask'],
): Promise<Requests[Kind]['answer'] | undefined> {
  try {
    const [session, cwd, model] = await Promise.all([$.session.id(), $.session.cwd(), $.session.model()]);
    const origin = { host: 'claude-code', session, cwd, model, transcript: live.transcript };
    const envelope: Envelope<Kind> = { kind, origin, ask: question };
    const argv = ['node', `${$.plugin.root}/dist/long-sessions.mjs`];
    const { stdout } = await $.process.run(argv, { stdin: JSON.stringify(envelope), timeoutMs: PROCESS_TIMEOUT_MS });
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}

/** Runs a slash command once the session is idle. If the client will not, the user is shown what to send. */
export function runWhenIdle($: SessionEngine, slash: SlashCommand): void {
  const typed = `/${slash.command} ${slash.args ?? ''}`.trim();
  $.clock.after(COMMAND_DELAY_MS, () =>
    $.command.run(slash).catch(() => $.ui.log(`Could not start it. Send: ${typed}`)),
  );
}
