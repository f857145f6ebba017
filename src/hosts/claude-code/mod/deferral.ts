import { DEFERRABLE_TOOLS, LOAD_TOOL } from '../prefix.ts';
import { ask, session } from './bridge.ts';
import type { Engine, Next, ToolCall } from './engine.ts';

export const DEFERRABLE = Object.keys(DEFERRABLE_TOOLS);
export const WATCHED = [...DEFERRABLE, LOAD_TOOL];

/** Chosen once for the process. The client keeps each thread's tools as they were at its start, after a resume too. */
let deferred: string[] = [];
let firstLoad: 'not-yet' | 'made' | 'seen' = 'not-yet';

export async function deferRareTools($: Engine): Promise<void> {
  const listed = (await $.tool.list()).map(({ name }) => name);
  if (!listed.includes(LOAD_TOOL)) return;
  const { tools = [] } = (await ask($, 'defer', { hostVersion: (await $.session.version()).version })) ?? {};
  deferred = tools.filter((tool) => listed.includes(tool));
  // This makes the client describe its tools now. Otherwise its first request would not name the deferred ones.
  if (deferred.length > 0) await $.session.usage({ breakdown: 'summary' });
}

export async function onDescribe(
  _$: Engine,
  tool: { tool: string },
  next: Next<{ tool: string }, object>,
): Promise<object> {
  const described = await next(tool);
  return session.config?.active && deferred.includes(tool.tool) ? { ...described, isDeferred: true } : described;
}

export async function onWatchedCall($: Engine, call: ToolCall, next: Next<ToolCall, object>): Promise<object> {
  if (call.tool !== LOAD_TOOL && session.config?.active) await ask($, 'used', { tool: call.tool });
  if (call.tool === LOAD_TOOL && !call.agentId && firstLoad === 'not-yet') firstLoad = 'made';
  return next(call);
}

/** Call at a session's first prompt. */
export async function creditDeferral($: Engine): Promise<void> {
  if (deferred.length > 0) await ask($, 'deferred', { tools: deferred });
}

/** Call when a turn ends. If loading a tool cost the session its cache, later sessions defer nothing. */
export async function watchFirstLoad($: Engine): Promise<void> {
  if (firstLoad !== 'made' || deferred.length === 0) return;
  if ((await ask($, 'loaded', { hostVersion: (await $.session.version()).version }))?.isSeen) firstLoad = 'seen';
}
