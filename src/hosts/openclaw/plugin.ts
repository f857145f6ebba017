import { isDisabled, spillwayHome } from '../../config/home.ts';
import { despiteFaults } from '../../store/faults.ts';
import type { Respond } from '../kit/in-process.ts';
import { abilities, noteLastRun } from './abilities.ts';
import type { OpenClawApi } from './api.ts';
import { beforeCall, sessionVariable } from './before-exec.ts';
import { HOST_NAME, type Host, originOf, processMemory } from './host.ts';
import { type HostModules, hostModules } from './host-modules.ts';
import { databasesOf, noteKeptSessions } from './kept-sessions.ts';
import { shortenResults } from './middleware.ts';
import { pluginSettings, withArtifactDir } from './plugin-settings.ts';
import { followSessions } from './prompts.ts';

/** The last plugin to change a call wins. We go first, so that one which guards commands has the last word. */
const FIRST = 1000;
/** OpenClaw lets no plugin add to a summary, so prompts are not kept for one. */
const NO_CHECKPOINTS = { 'checkpoints.enabled': false };

function watchRuns(host: Host): void {
  const { runs, tightened } = processMemory();
  host.api.on('model_call_started', async ({ runId, model, contextTokenBudget }, context) => {
    const isNew = !runs.has(runId);
    runs.set(runId, { model, windowTokens: contextTokenBudget });
    if (!isNew) return;
    await host.ask(() => ({
      task: 'last-run',
      origin: originOf(host, context),
      run(runtime) {
        noteLastRun(runtime.home, abilities(host, context));
        noteKeptSessions(runtime, originOf(host, context), databasesOf(host.api, context.agentId));
      },
    }));
  });
  // `/exec` can tighten the policy for one message, and no later hook is told.
  host.api.on('message_received', ({ content, sessionKey }, context) => {
    if (/\/exec\b/i.test(content)) tightened.set(sessionKey ?? context.sessionKey ?? '', true);
  });
}

export function registerWithOpenClaw(
  api: OpenClawApi,
  respond: Respond,
  processEnv: NodeJS.ProcessEnv,
  findModules = (): HostModules => hostModules(process.argv[1] ?? ''),
): void {
  if (isDisabled(processEnv)) return;
  const env = withArtifactDir(processEnv, api.pluginConfig);
  const overrides = () => ({ ...pluginSettings(api.pluginConfig).values, ...NO_CHECKPOINTS });
  const host: Host = {
    api,
    env,
    modules: despiteFaults(spillwayHome(env), `${HOST_NAME} start`, findModules),
    ask: (decode) => respond(HOST_NAME, decode, env, { overrides }),
  };
  api.on('before_tool_call', (call, context) => host.ask(() => beforeCall(host, call, context)), { priority: FIRST });
  api.on('resolve_exec_env', (_event, context) => host.ask(() => sessionVariable(host, context)));
  // The guards above outlast this, as masks and previews stay in a session.
  if (api.pluginConfig?.enabled === false) return;
  watchRuns(host);
  followSessions(host);
  shortenResults(host);
}
