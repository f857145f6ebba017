import type { ClassicPayload, Engine, Next } from './engine.ts';
import type { ModConfig, ModReply } from './protocol.ts';

/** Past the hook bundle's own deadline, so that it can record why it gave up. */
const PROCESS_TIMEOUT_MS = 12_000;

/** What the mod knows of the session. With no `config` it does nothing, and the command hooks stay in charge. */
export const session: { config?: ModConfig; permissionMode?: string } = {};

/** Hands a payload to the hook bundle. Gives undefined on any fault, and the client then carries on without us. */
export async function askBundle<Reply extends Pick<ModReply, 'config'> = ModReply>(
  $: Engine,
  payload: object,
): Promise<Reply | undefined> {
  try {
    const stdin = JSON.stringify({ ...payload, spillway_mod: true });
    const argv = ['node', `${$.plugin.root}/dist/hook.cjs`, 'claude-code'];
    const { stdout } = await $.process.run(argv, { stdin, timeoutMs: PROCESS_TIMEOUT_MS });
    const reply: Reply = JSON.parse(stdout);
    session.config = reply.config;
    return reply;
  } catch {
    return undefined;
  }
}

export async function onSessionStart(
  $: Engine,
  payload: ClassicPayload,
  next: Next<ClassicPayload, object>,
): Promise<object> {
  const disabled = await $.env.get('SPILLWAY_DISABLED');
  const [answer, reply] = await Promise.all([
    next(payload),
    disabled === '1' ? undefined : askBundle($, { ...payload, hook_event_name: 'ModStart' }),
  ]);
  // The tool hooks in hooks.json test this variable, and exit without starting Node.
  if (reply) await $.env.set('SPILLWAY_MOD', '1');
  return answer;
}

export async function onPrompt(
  _$: Engine,
  payload: ClassicPayload,
  next: Next<ClassicPayload, object>,
): Promise<object> {
  session.permissionMode = payload.permission_mode;
  return next(payload);
}
