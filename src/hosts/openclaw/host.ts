import { LRUCache } from 'lru-cache';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import type { OpenClawApi, RunContext } from './api.ts';
import type { CommandRecord, HostModules } from './host-modules.ts';

const MAX_RUNS = 500;
/** A record holds up to 200,000 characters, and is dropped as soon as its call has ended. */
const MAX_CALLS_AT_ONCE = 100;

/** What one hook learns and a later one needs. Every part is bounded, as a Gateway runs for months. */
interface ProcessMemory {
  /** The runs of OpenClaw's own agent loop, by id. */
  runs: LRUCache<string, { model: string; windowTokens?: number }>;
  /** The keys of sessions in which a message has had an `/exec` directive. */
  tightened: LRUCache<string, true>;
  /** Commands as the model wrote them, by call. */
  rewritten: LRUCache<string, string>;
  commands: LRUCache<string, CommandRecord>;
}

const KEY = Symbol.for('spillway.openclaw.1');

/** OpenClaw loads several copies of a plugin, and calls the hooks of one and the middleware of another. */
export function processMemory(): ProcessMemory {
  const shared = globalThis as { [KEY]?: ProcessMemory };
  shared[KEY] ??= {
    runs: new LRUCache({ max: MAX_RUNS }),
    tightened: new LRUCache({ max: MAX_RUNS }),
    rewritten: new LRUCache({ max: MAX_CALLS_AT_ONCE }),
    commands: new LRUCache({ max: MAX_CALLS_AT_ONCE }),
  };
  return shared[KEY];
}

/** Some providers number their calls from one in every run. */
export function callKey(runId: string | undefined, callId: string | undefined): string {
  return `${runId} ${callId}`;
}

export function take<Value extends object | string>(cache: LRUCache<string, Value>, key: string): Value | undefined {
  const value = cache.get(key);
  cache.delete(key);
  return value;
}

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
