import type { Origin } from '../../../core/events.ts';
import { clipped } from '../../../core/lines.ts';
import { type Fault, faultNotice, unsigned } from '../../../core/notices.ts';
import { messageOf } from '../../../core/user-error.ts';
import { sendToChild } from './child.ts';
import type { Engine, SlashCommand } from './engine.ts';
import type { HookAnswer, ModConfig, Reply, Request, Requests } from './protocol.ts';

/** Both are past the child's own deadlines, so that it can record why it gave up. */
const HOOK_TIMEOUT_MS = 12_000;
const TASK_TIMEOUT_MS = 40_000;
/** The client refuses a command while a hook that the turn waits on is still running. */
const COMMAND_DELAY_MS = 100;

/** What the mod knows of the session. With no `config` it does nothing. What must outlast a reload is on disk. */
export const session: {
  config?: ModConfig;
  permissionMode?: string;
  transcript?: string;
  /** The latest one. `isOff` holds until the child answers again. */
  fault?: Fault;
  /** It began empty in this process, and so was neither resumed nor forked. */
  isNew?: boolean;
  /** The artifact that the latest note named. */
  lastShortened?: string;
} = {};

const faultsTold = new Set<string>();

function tellOnce($: Engine, fault: Fault): void {
  session.fault = fault;
  if (!faultsTold.has(fault.cause)) $.ui.log(faultNotice(fault));
  faultsTold.add(fault.cause);
}

/** Shows a notice from the child. The client puts our name on each line, and cannot draw a line break. */
export function tell($: Engine, notice: string | undefined): void {
  for (const line of notice?.split('\n') ?? []) $.ui.log(unsigned(line));
}

/** Gives undefined on any fault, and the client then carries on without us. */
async function send<Kind extends keyof Requests>(
  $: Engine,
  request: Omit<Request<Kind>, 'origin'> & { origin?: Origin },
  timeoutMs: number,
): Promise<Requests[Kind]['answer'] | undefined> {
  const reply: Reply<Kind> = await sendToChild($, request, timeoutMs).catch((error) => ({
    fault: { cause: messageOf(error), isOff: !session.config },
  }));
  session.config = reply.config ?? session.config;
  if (reply.fault) tellOnce($, reply.fault);
  else if (reply.config && session.fault?.isOff) {
    session.fault.isOff = false;
    faultsTold.clear();
  }
  return reply.answer;
}

/** Has the child answer a payload that a command hook would have been given. */
export function askHook($: Engine, payload: object): Promise<HookAnswer | undefined> {
  return send($, { kind: 'hook', ask: payload }, HOOK_TIMEOUT_MS);
}

export async function ask<Kind extends keyof Requests>(
  $: Engine,
  kind: Kind,
  question: Requests[Kind]['ask'],
  agent?: string,
): Promise<Requests[Kind]['answer'] | undefined> {
  const [id, cwd, model] = await Promise.all([$.session.id(), $.session.cwd(), $.session.model()]);
  const origin = { host: 'claude-code', session: id, cwd, agent, transcript: session.transcript };
  return send($, { kind, origin: agent ? origin : { ...origin, model }, ask: question }, TASK_TIMEOUT_MS);
}

/** Runs a slash command once the session is idle. If the client will not, the user is shown what to send. */
export function runWhenIdle($: Engine, slash: SlashCommand): void {
  const typed = `/${slash.command} ${slash.args ?? ''}`.trim();
  $.clock.after(COMMAND_DELAY_MS, () =>
    $.command
      .run(slash)
      .catch((error) => $.ui.log(`Could not start it (${clipped(messageOf(error), 200)}). Send: ${typed}`)),
  );
}
