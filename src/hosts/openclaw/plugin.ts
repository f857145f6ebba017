import { isDisabled, spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Exchange } from '../../core/host.ts';
import { MAX_CONTEXT_CHARS } from '../../core/limits.ts';
import { despiteFaults } from '../../store/faults.ts';
import { contextFrom, type Respond, type SessionStep } from '../in-process.ts';
import { abilities } from './abilities.ts';
import { afterCall } from './after-call.ts';
import type { OpenClawApi, RunContext } from './api.ts';
import { beforeExec } from './before-exec.ts';
import { bothEnds, wasCut } from './cut-output.ts';
import { HOST_NAME, type Host, originOf } from './host.ts';
import { type HostModules, hostModules } from './host-modules.ts';
import { noteLastRun } from './last-run.ts';
import { pluginSettings, withArtifactDir } from './plugin-settings.ts';
import { callKey, processMemory, take } from './process-memory.ts';
import { innerCall, onlyText } from './tool-results.ts';

/** The last plugin to change a call wins. We go first, so that one which guards commands has the last word. */
const FIRST = 1000;

type Ask = (decode: () => Exchange<Runtime> | undefined) => Promise<unknown>;

function watchRuns(host: Host, ask: Ask): void {
  const { runs, tightened } = processMemory();
  host.api.on('model_call_started', async ({ runId, model, contextTokenBudget }, context) => {
    const isNew = !runs.has(runId);
    runs.set(runId, { model, windowTokens: contextTokenBudget });
    if (!isNew) return;
    await ask(() => ({
      event: { kind: 'idle', origin: originOf(host, context) },
      reply: (_decision, { home }) => noteLastRun(home, abilities(host, context)),
    }));
  });
  // `/exec` can tighten the policy for one message, and no later hook is told.
  host.api.on('message_received', ({ content, sessionKey }, context) => {
    if (/\/exec\b/i.test(content)) tightened.set(sessionKey ?? context.sessionKey ?? '', true);
  });
}

function shortenResults(host: Host, ask: Ask, runningCommand: NonNullable<HostModules['runningCommand']>): void {
  const memory = processMemory();
  memory.stopListening?.();
  memory.stopListening = host.api.runtime.events.onAgentEvent(({ runId, stream, data }) => {
    const commandId = stream === 'tool' ? data?.partialResult?.details?.sessionId : undefined;
    const record = commandId === undefined ? undefined : runningCommand(commandId);
    if (record) memory.commands.set(callKey(runId, data?.toolCallId), record);
  });
  host.api.registerAgentToolResultMiddleware(
    async (call, context) => {
      const safely = <Value>(step: () => Value): Value | undefined =>
        despiteFaults(spillwayHome(host.env), HOST_NAME, step);
      const record = take(memory.commands, callKey(context.runId, call.toolCallId));
      const given = safely(() => onlyText(call.result));
      if (given === undefined) return undefined;
      const reply = await ask(() => afterCall(host, call, context, given, record));
      // The cut is there because of us, so it is mended even when the pipeline stands aside or fails.
      const mended = (): string | undefined =>
        record && wasCut(given) ? innerCall(call, given, record)?.text : undefined;
      const text = typeof reply === 'string' ? reply : safely(mended);
      return text === undefined
        ? undefined
        : { result: { ...call.result, content: [{ type: 'text', text: bothEnds(text) }] } };
    },
    { runtimes: ['openclaw'] },
  );
}

function followSessions(host: Host, ask: Ask): void {
  const { api } = host;
  const tell = (step: SessionStep, context: RunContext, maxContextChars: number): Promise<unknown> => {
    const can = { rewrite: 'none', replace: false, maxContextChars } as const;
    return ask(() =>
      contextFrom({ ...step, origin: originOf(host, context), can }, (notice) => api.logger.info(notice)),
    );
  };
  api.on('before_prompt_build', async ({ prompt, currentUserMessage: text = prompt }, context) => {
    // What we add lasts for one turn, so each turn is a new context. What it always gets goes where it can be cached.
    const appendSystemContext = await tell({ kind: 'session-start', source: 'startup' }, context, MAX_CONTEXT_CHARS);
    const isTyped = context.trigger === 'user';
    const appendContext = isTyped ? await tell({ kind: 'prompt', text }, context, MAX_CONTEXT_CHARS) : undefined;
    return { appendSystemContext, appendContext };
  });
  // These two need no leave from the user, so the store is pruned even where prompts are closed to us.
  api.on('session_start', (_event, context) => tell({ kind: 'session-start', source: 'resume' }, context, 0));
  api.on('session_end', (_event, context) => tell({ kind: 'session-end' }, context, 0));
}

export function registerWithOpenClaw(
  api: OpenClawApi,
  respond: Respond,
  processEnv: NodeJS.ProcessEnv,
  findModules = (): HostModules => hostModules(process.argv[1] ?? ''),
): void {
  if (isDisabled(processEnv) || api.pluginConfig?.enabled === false) return;
  const env = withArtifactDir(processEnv, api.pluginConfig);
  const host = { api, env, modules: despiteFaults(spillwayHome(env), `${HOST_NAME} start`, findModules) };
  const ask: Ask = (decode) => respond(HOST_NAME, decode, env, () => pluginSettings(api.pluginConfig).values);
  watchRuns(host, ask);
  followSessions(host, ask);
  api.on('before_tool_call', (call, context) => ask(() => beforeExec(host, call, context)), { priority: FIRST });
  // Without the host's records, a middleware would cost long commands their endings, which is worse than no previews.
  if (host.modules?.runningCommand) shortenResults(host, ask, host.modules.runningCommand);
}
