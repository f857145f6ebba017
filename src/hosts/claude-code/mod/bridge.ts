import type { Origin } from '../../../core/events.ts';
import { clipped } from '../../../core/lines.ts';
import { faultNotice, unsigned } from '../../../core/notices.ts';
import { messageOf } from '../../../core/user-error.ts';
import { sendToChild } from './child.ts';
import type { ClassicAnswer, ClassicPayload, Engine, SlashCommand } from './engine.ts';
import type { Answer, Ask, Events, ModConfig, Reply, Request, Requests } from './protocol.ts';

/** Both are past the child's own deadlines, so that it can record why it gave up. */
const EVENT_TIMEOUT_MS = 12_000;
const TASK_TIMEOUT_MS = 40_000;
/** The client refuses a command while a hook that the turn waits on is still running. */
export const COMMAND_DELAY_MS = 100;

/** What the mod knows of the session. With no `config` it does nothing. What must outlast a reload is on disk. */
export const session: {
  config?: ModConfig;
  /** Why the mod does nothing at all, not even guard a write. An old client has the command hooks instead. */
  absence?: 'old-client' | 'disabled';
  /** Settles once `config` has been asked for. */
  loading?: Promise<unknown>;
  permissionMode?: string;
  transcript?: string;
  /** It began empty in this process, and so was neither resumed nor forked. */
  isNew?: boolean;
  /** The artifact that the latest note named. */
  lastShortened?: string;
  /** For the status line. */
  savedUsd?: number;
} = {};

const faultsTold = new Set<string>();

/** Shows a notice from the child. The client puts our name on each line, and cannot draw a line break. */
export function tell($: Engine, notice: string | undefined): void {
  for (const line of notice?.split('\n') ?? []) $.ui.log(unsigned(line));
}

export function withContext(answer: ClassicAnswer, context: string | undefined): ClassicAnswer {
  return context ? { ...answer, additionalContext: [...(answer.additionalContext ?? []), context] } : answer;
}

/** Gives undefined on any fault, and the client then carries on without us. */
async function send<Kind extends keyof Requests>(
  $: Engine,
  request: Request<Kind>,
  timeoutMs: number,
): Promise<Answer<Kind> | undefined> {
  if (session.absence) return undefined;
  const { answer, config, fault }: Reply<Kind> = await sendToChild($, request, timeoutMs).catch((error) => ({
    fault: messageOf(error),
  }));
  session.config = config ?? session.config;
  if (fault && !faultsTold.has(fault)) $.ui.log(faultNotice(fault));
  if (fault) faultsTold.add(fault);
  return answer;
}

/** For an event whose payload says where it comes from, which saves asking the client. */
export function askAbout<Kind extends keyof Events>(
  $: Engine,
  { session_id, cwd, agent_id: agent, model, transcript_path: transcript }: ClassicPayload,
  kind: Kind,
  question: Ask<Kind>,
): Promise<Answer<Kind> | undefined> {
  const origin: Origin = { host: 'claude-code', session: session_id, cwd, agent, transcript };
  if (typeof model === 'string') origin.model = model;
  return send($, { kind, origin, ask: question }, EVENT_TIMEOUT_MS);
}

export async function ask<Kind extends keyof Requests>(
  $: Engine,
  kind: Kind,
  question: Ask<Kind>,
  agent?: string,
): Promise<Answer<Kind> | undefined> {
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
