import { isDisabled, spillwayHome } from '../../config/home.ts';
import { openRuntime, type Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import { type Decision, PASS } from '../../core/decisions.ts';
import type { HookEvent } from '../../core/events.ts';
import type { Exchange } from '../../core/host.ts';
import type { Fault } from '../../core/notices.ts';
import { messageOf } from '../../core/user-error.ts';
import { withDeadline } from '../../pipeline/deadline.ts';
import { needsWork } from '../../pipeline/gate.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { recordFault } from '../../store/faults.ts';
import { isFirstInSession } from '../../store/once.ts';

interface Options {
  overrides?: () => Partial<Settings>;
  onFault?: (fault: Fault) => void;
  /** From a plugin whose host's transcript can be read while the session runs. */
  reader?: TranscriptReader;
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

/**
 * Takes one call from a host through the pipeline, and gives the host's reply. It never throws: on any fault it
 * records the cause for `doctor` and gives undefined, so that the host carries on as if we were absent.
 */
export async function respond(
  host: string,
  decode: () => Exchange<Runtime> | undefined,
  env: NodeJS.ProcessEnv,
  { overrides, onFault, reader }: Options = {},
): Promise<unknown> {
  if (isDisabled(env)) return undefined;
  let place = host;
  let isOff = false;
  try {
    const exchange = decode();
    if (!exchange) return undefined;
    const { event, task, challenge } = exchange;
    place = `${host} ${task?.name ?? event.kind}`;
    // What fails here, such as a wrong setting, fails for every call.
    isOff = true;
    const runtime = { ...openRuntime(event.origin.cwd, env, overrides?.()), reader };
    isOff = false;
    if (task) return await withDeadline(task.deadlineMs, () => exchange.reply(PASS, runtime));
    const isChallenged = challenge && runtime.settings.enabled;
    if (isChallenged && isFirstInSession(runtime.home, event.origin.session, 'challenged', challenge.key))
      return challenge.refuse();
    const work = event.kind !== 'idle' && needsWork(event, runtime) ? await loadWork(event, runtime) : undefined;
    return await exchange.reply(work ? withDeadline(runtime.settings.hookDeadlineMs, work) : PASS, runtime);
  } catch (error) {
    recordFault(spillwayHome(env), place, messageOf(error));
    onFault?.({ cause: messageOf(error), isOff });
    return undefined;
  }
}
