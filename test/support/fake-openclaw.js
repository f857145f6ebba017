/**
 * Stands in for the OpenClaw that loads a plugin, in the shapes that test/hosts/openclaw sees in the real one.
 * `register` is given the interface and a function that finds the host's modules.
 */
export function fakeOpenClaw(register, { workspace, config = {}, pluginConfig, entry, sandboxed = false, approvals }) {
  const hooks = {};
  const running = new Map();
  const host = {};
  const api = {
    pluginConfig,
    logger: { info() {} },
    lifecycle: {},
    runtime: {
      config: { current: () => config },
      events: { onAgentEvent: (listener) => Object.assign(host, { listener }) },
      sandbox: { resolveWorkspaceAuthority: () => ({ sandboxed }) },
      agent: {
        resolveAgentWorkspaceDir: () => workspace,
        session: {
          getSessionEntry: () => entry,
          resolveStorePath: (store, { agentId }) => store ?? `${workspace}/agents/${agentId}/sessions/sessions.json`,
        },
      },
    },
    on: (name, handler) => Object.assign(hooks, { [name]: handler }),
    registerAgentToolResultMiddleware: (middleware) => Object.assign(host, { middleware }),
  };
  register(api, () => ({
    runningCommand: (id) => running.get(id),
    redact: (text) => text.replaceAll('held-by-the-host', '***'),
    approvalsFor: () => ({ security: 'full', ask: 'off', ...approvals }),
  }));

  /** Begins a run, as the first request to the model does. */
  async function run(id, windowTokens = 200_000) {
    const context = { agentId: 'main', sessionId: id, sessionKey: id, runId: id, trigger: 'user' };
    await hooks.model_call_started({ runId: id, model: 'm', contextTokenBudget: windowTokens }, context);
    const finish = async (toolName, args, result, toolCallId = 'call') =>
      (await host.middleware({ toolName, toolCallId, args, cwd: workspace, result }, context))?.result;
    return {
      context,
      finish,
      prompt: (prompt) => hooks.before_prompt_build({ prompt }, context),
      rewrite: async (params, call) =>
        (await hooks.before_tool_call({ toolName: 'exec', toolCallId: 'call', params, ...call }, context))?.params,
      /** Ends a command with this output, and gives the text that goes on to the model. */
      async exec(command, output, exitCode = 0, toolCallId = 'call') {
        const ended = { exited: true, exitCode, exitReason: 'exit', terminalStatus: 'completed' };
        running.set(id, { aggregated: output, totalOutputChars: output.length, ...ended });
        const data = { toolCallId, partialResult: { details: { sessionId: id } } };
        host.listener({ runId: id, stream: 'tool', data });
        running.delete(id);
        const whole = exitCode ? `${output}\n\n(Command exited with code ${exitCode})` : output;
        const text = whole.slice(0, 100_000);
        const details = text === whole ? { status: 'completed', exitCode, aggregated: whole } : { truncated: true };
        const result = await finish('exec', { command }, { content: [{ type: 'text', text }], details }, toolCallId);
        return result?.content[0].text ?? text;
      },
    };
  }
  return { hooks, run, hasMiddleware: () => 'middleware' in host };
}
