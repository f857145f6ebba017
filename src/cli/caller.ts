import { type Reach, sessionReach } from '../artifacts/reach.ts';
import { hasEnded } from '../artifacts/session-life.ts';
import type { Runtime } from '../config/runtime.ts';
import { sessionFolder } from '../store/layout.ts';

/** Hosts name the session to the programs that they start. Our plugins set the first, where a host has none of its own. */
const SESSION_VARIABLES = [
  'SPILLWAY_SESSION',
  'CLAUDE_CODE_SESSION_ID',
  'CODEX_THREAD_ID',
  'PI_SESSION_ID',
  'COPILOT_AGENT_SESSION_ID',
];
/** These say only that some agent may be at work. An editor may set one in its terminals too. */
const AGENT_VARIABLES = ['CLAUDECODE', 'GEMINI_CLI', 'OPENCODE', 'OPENCLAW_SHELL'];

/** There are several when one host was started from another's shell. */
export function callersSessions(env: NodeJS.ProcessEnv): string[] {
  return SESSION_VARIABLES.flatMap((name) => env[name] || []);
}

function agentsReach(runtime: Runtime, isCurrent: (session: string) => boolean = () => true): Reach {
  const named = callersSessions(runtime.env);
  if (named.length === 0) return { project: runtime.project };
  const reaches = named.filter(isCurrent).map((session) => sessionReach(runtime, session));
  const sessions = new Set(reaches.flatMap((reach) => reach.sessions ?? []));
  return { sessions: [...sessions], denied: reaches.flatMap(({ denied }) => denied ?? []) };
}

/** A server is told of a session only when it starts, and may outlive it, as in Claude Code after `/clear`. */
export function serversReach(runtime: Runtime): Reach {
  return agentsReach(runtime, (session) => !hasEnded(sessionFolder(runtime.home, session)));
}

/** Gives undefined for a person or a script, who reach everything. */
export function callersReach(runtime: Runtime, isTerminal: boolean): Reach | undefined {
  const { env } = runtime;
  const isAgent = callersSessions(env).length > 0 || (!isTerminal && AGENT_VARIABLES.some((name) => env[name]));
  return isAgent ? agentsReach(runtime) : undefined;
}
