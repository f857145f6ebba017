import { isDisabled, spillwayHome } from '../../config/home.ts';
import { openRuntime, type Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import { type Decision, PASS } from '../../core/decisions.ts';
import type { HookEvent, Origin } from '../../core/events.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import type { HostCall } from '../../core/host.ts';
import { signed, warningNotice } from '../../core/notices.ts';
import { messageOf } from '../../core/user-error.ts';
import { withDeadline } from '../../pipeline/deadline.ts';
import { needsWork } from '../../pipeline/gate.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { despiteFaults, recordFault } from '../../store/faults.ts';
import { isFirstInSession, isSwitchedOff } from '../../store/once.ts';

/** A plugin may bring its host's `reader`, or the `conversation` itself. */
interface Options extends Partial<Pick<SessionRuntime, 'reader' | 'conversation'>> {
  overrides?: () => Partial<Settings>;
  onOpen?: (runtime: Runtime, origin: Origin) => void;
  onFault?: (cause: string) => void;
}

/** Each stage is a bundle of its own, so that a hook parses only the one that it needs. */
async function loadWork(event: HookEvent, runtime: Runtime): Promise<() => Decision> {
  if (event.kind === 'before-tool') {
    const { beforeTool } = await import('../../pipeline/rewrite/before-tool.ts');
    return () => beforeTool(event, runtime);
  }
  if (event.kind === 'after-tool') {
    const { afterTool } = await import('../../pipeline/spill/after-tool.ts');
    return () => afterTool(event, runtime);
  }
  if (event.kind === 'prompt') {
    const { promptStage } = await import('./prompt.ts');
    return () => promptStage(event, runtime);
  }
  const { lifecycleStage } = await import('./lifecycle.ts');
  return () => lifecycleStage(event, runtime);
}

/** Tells of settings that were set aside, once in a session, at an event where a host can show a notice. */
function withWarnings(decision: Decision, { kind, origin }: HookEvent, { home, warnings }: Runtime): Decision {
  const [first, ...others] = warnings;
  if (first === undefined || (kind !== 'session-start' && kind !== 'prompt')) return decision;
  const key = `settings-${fingerprint(warnings.join())}`;
  const isNews = despiteFaults(home, 'notice', () => isFirstInSession(home, origin.session, 'told', key));
  if (!(isNews ?? kind === 'session-start')) return decision;
  const { text = '', notice = '' } = decision.kind === 'context' ? decision : {};
  return { kind: 'context', text, notice: `${signed(warningNotice(first, others.length))}\n${notice}`.trimEnd() };
}

/**
 * Takes one call from a host through the pipeline, and gives the host's reply. It never throws: on any fault it
 * records the cause for `doctor` and gives undefined, so that the host carries on as if we were absent.
 */
export async function respond(
  host: string,
  decode: () => HostCall<Runtime> | undefined,
  env: NodeJS.ProcessEnv,
  { overrides, onOpen, onFault, ...session }: Options = {},
): Promise<unknown> {
  if (isDisabled(env)) return undefined;
  let place = host;
  try {
    const call = decode();
    if (!call) return undefined;
    const origin = 'task' in call ? call.origin : call.event.origin;
    place = `${host} ${'task' in call ? call.task : call.event.kind}`;
    const switched = isSwitchedOff(spillwayHome(env), origin.session) && { enabled: false };
    const runtime = { ...openRuntime(origin.cwd, env, { ...overrides?.(), ...switched }), ...session };
    onOpen?.(runtime, origin);
    const { home, settings } = runtime;
    // Masks and stubs stay in a conversation after Spillway has been turned off.
    if (call.challenge && isFirstInSession(home, origin.session, 'challenged', call.challenge.key))
      return call.challenge.refuse();
    if ('task' in call) return await withDeadline(call.deadlineMs ?? settings.hookDeadlineMs, () => call.run(runtime));
    const work = needsWork(call.event, runtime) ? await loadWork(call.event, runtime) : undefined;
    const decision = work ? withDeadline(settings.hookDeadlineMs, work) : PASS;
    return await call.reply(withWarnings(decision, call.event, runtime), runtime);
  } catch (error) {
    recordFault(spillwayHome(env), place, messageOf(error));
    onFault?.(messageOf(error));
    return undefined;
  }
}
