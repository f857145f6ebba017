import type { OpenClawApi, RunContext, ToolArgs, ToolPolicy } from './api.ts';
import { processMemory } from './host.ts';
import type { HostModules } from './host-modules.ts';

/** The group by which a policy may name each tool whose results we store. */
const GROUPS: Partial<Record<string, string>> = { read: 'group:fs', exec: 'group:runtime', web_fetch: 'group:web' };

/** The values of each `tools.exec` setting under which a command runs here, and nobody looks at its text. */
const UNJUDGED = { mode: ['full'], security: ['full'], ask: ['off'], host: ['auto', 'gateway'] };

function toolPolicies({ runtime }: OpenClawApi, { agentId = '' }: RunContext): ToolPolicy[] {
  const { tools = {}, agents } = runtime.config.current();
  return [tools, agents?.entries?.[agentId]?.tools ?? {}];
}

function sessionOf({ runtime }: OpenClawApi, { agentId, sessionKey }: RunContext) {
  const entry = runtime.agent.session.getSessionEntry({ agentId, sessionKey });
  const config = runtime.config.current();
  const { sandboxed } = runtime.sandbox.resolveWorkspaceAuthority({ config, agentId, sessionKey });
  return {
    mode: entry?.permissionMode ?? 'full',
    host: entry?.execHost,
    sandboxed: sandboxed || entry?.sandbox === 'required',
  };
}

function namesTool(names: readonly string[], tool: string): boolean {
  const patterns = names.map((name) => new RegExp(`^${name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 'i'));
  return patterns.some((pattern) => pattern.test(tool) || pattern.test(GROUPS[tool] ?? tool));
}

export function isDenied(api: OpenClawApi, context: RunContext, tool: string): boolean {
  return toolPolicies(api, context).some(({ deny = [] }) => namesTool(deny, tool));
}

/** Why the agent could not read an artifact back, if it could not. Then nothing may be hidden from it. */
export function obstacleToFetchBack(api: OpenClawApi, context: RunContext): string | undefined {
  const { mode, sandboxed } = sessionOf(api, context);
  if (sandboxed) return 'the session is sandboxed';
  if (mode !== 'full') return `the session’s permission mode is ${mode}`;
  if (toolPolicies(api, context).some(({ fs }) => fs?.workspaceOnly)) return 'tools.fs.workspaceOnly is set';
  const isLeftOut = toolPolicies(api, context).some(({ allow = [] }) => allow.length > 0 && !namesTool(allow, 'read'));
  return isLeftOut || isDenied(api, context, 'read') ? 'the read tool is not allowed' : undefined;
}

/** Why shortening would cost some results their endings, if it would. See `cut-output.ts`. */
export function obstacleToShortening({ runtime }: OpenClawApi): string | undefined {
  const { mcp, tools, agents } = runtime.config.current();
  const policies = [tools, ...Object.values(agents?.entries ?? {}).map((agent) => agent.tools)];
  const hasServer = Object.values(mcp?.servers ?? {}).some(({ enabled }) => enabled !== false);
  const source = hasServer ? 'an MCP server' : policies.some((each) => each?.exec?.host === 'node') && 'a remote node';
  return source ? `OpenClaw would then drop the end of a long result from ${source}` : undefined;
}

/**
 * Why a command may not be rewritten, if it may not. OpenClaw judges the rewritten text, so we rewrite only where
 * nothing judges it at all. Any setting that asks for more counts, even one that another overrides.
 */
export function obstacleToRewrite(
  api: OpenClawApi,
  modules: HostModules,
  context: RunContext,
  args: ToolArgs = {},
): string | undefined {
  if (processMemory().tightened.has(context.sessionKey ?? '')) return 'the session has used /exec';
  const { mode, host, sandboxed } = sessionOf(api, context);
  if (sandboxed) return 'the session is sandboxed';
  const layers: [string, Record<string, unknown>][] = [
    ...toolPolicies(api, context).map(({ exec = {} }): [string, typeof exec] => ['tools.exec', exec]),
    ['the exec approvals', modules.approvalsFor(context.agentId)],
    ['the session', { mode, host }],
    ['the call', args],
  ];
  for (const [place, layer] of layers) {
    for (const [name, values] of Object.entries(UNJUDGED)) {
      const value = layer[name];
      if (typeof value === 'string' && !values.includes(value)) return `${name} is ${value} in ${place}`;
    }
  }
  return undefined;
}
