import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chatCompletions } from '../support/chat-completions.js';
import { startModel } from '../support/model-server.js';

const PORT = 18789;
const TOKEN = 'made-up-token';
const START_SECONDS = 240;

function settingsFor(url, project, { tools, plugins, session, mcp }) {
  const models = [{ id: 'm', name: 'm', contextWindow: 200_000, maxTokens: 4096 }];
  return {
    models: { providers: { mock: { baseUrl: `${url}/v1`, apiKey: 'made-up', api: 'openai-completions', models } } },
    agents: {
      defaults: { model: { primary: 'mock/m' }, workspace: project, skipBootstrap: true, heartbeat: { every: '0m' } },
    },
    gateway: {
      mode: 'local',
      port: PORT,
      auth: { mode: 'token', token: TOKEN },
      http: { endpoints: { chatCompletions: { enabled: true } } },
    },
    tools: { web: { fetch: { ssrfPolicy: { allowedHostnames: ['127.0.0.1'] } } }, ...tools },
    plugins,
    session,
    mcp,
  };
}

/** Starts the Gateway, which ends with the namespace, and gives a function that sends it one message. */
async function startGateway(openclaw) {
  let ended;
  openclaw(['gateway', 'run'], { reject: false }).then((result) => {
    ended = result;
  });
  const isReady = () =>
    fetch(`http://127.0.0.1:${PORT}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  for (let waited = 0; !(await isReady()); waited++) {
    if (ended || waited > START_SECONDS) throw new Error(`the Gateway did not start: ${JSON.stringify(ended)}`);
    await setTimeout(1000);
  }
  return async (content) => {
    const response = await fetch(`http://127.0.0.1:${PORT}/v1/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
      body: JSON.stringify({ model: 'openclaw', user: 'tester', messages: [{ role: 'user', content }] }),
    });
    return response.text();
  };
}

/**
 * Acts out `script` in order. An entry runs a program, as `{ spillway: args }`, `{ openclaw: args }` or
 * `{ shell: command }`, or sends a prompt: `{ local }` in a new process and session, `{ gateway }` through the Gateway's
 * HTTP interface, and after that `{ chat }` as its chat page does. `{{root}}/repository` is a copy of our marketplace.
 */
export async function play(scenario, { root, home, project, plugin, write, run, spillway }) {
  const model = await startModel(chatCompletions, scenario);
  write(join(home, '.openclaw/openclaw.json'), settingsFor(model.url, project, scenario));
  cpSync(plugin, join(root, 'repository/hooks'), { recursive: true });
  cpSync(new URL('../../../.claude-plugin', import.meta.url), join(root, 'repository/.claude-plugin'), {
    recursive: true,
  });

  const openclaw = (args, options) => run(join(scenario.modules, '.bin/openclaw'), args, options);
  const call = (method, params) =>
    openclaw(['gateway', 'call', method, '--params', JSON.stringify(params), '--timeout', '120000']);
  const outcomes = [];
  let send;
  const actions = {
    spillway,
    openclaw,
    shell: (command) => run('sh', ['-c', command]),
    local: (prompt) =>
      openclaw(['agent', '--local', '--session-id', `session-${outcomes.length}`, '--message', prompt]),
    async gateway(prompt) {
      send ??= await startGateway(openclaw);
      return send(prompt);
    },
    async chat(message) {
      const runId = `run-${outcomes.length}`;
      await call('chat.send', { sessionKey: 'agent:main:main', message, idempotencyKey: runId });
      return call('agent.wait', { runId, timeoutMs: 110_000 });
    },
  };
  for (const [[action, argument]] of scenario.script.map(Object.entries))
    outcomes.push(await actions[action](argument));
  return { outcomes, ...model.finish() };
}
