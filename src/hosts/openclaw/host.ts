import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import type { OpenClawApi, RunContext } from './api.ts';
import type { HostModules } from './host-modules.ts';
import { processMemory } from './process-memory.ts';

export const HOST_NAME = 'openclaw';

/** The running OpenClaw, as one copy of the plugin sees it. */
export interface Host {
  api: OpenClawApi;
  /** Absent in a release whose modules we cannot find. */
  modules?: HostModules;
  env: NodeJS.ProcessEnv;
  /** Takes a call through the pipeline, with the plugin's settings. It never throws. */
  ask(decode: () => HostCall<Runtime> | undefined): Promise<unknown>;
}

export function originOf({ api: { runtime } }: Host, context: RunContext, cwd = context.workspaceDir): Origin {
  const session = context.sessionId ?? context.sessionKey;
  if (!session) throw new Error('the call names no session');
  return {
    host: HOST_NAME,
    session,
    cwd: cwd ?? runtime.agent.resolveAgentWorkspaceDir(runtime.config.current(), context.agentId),
    model: processMemory().runs.get(context.runId ?? '')?.model,
    hostCopies: context.sessionKey?.includes(':incognito-') ? [] : undefined,
  };
}
