import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { loadSource } from '../../scripts/load-source.mjs';
import { fakeOpenClaw } from '../../test/support/fake-openclaw.js';
import { scratchFolder } from '../measure.mjs';

const CALLS = 10_000;
const READINGS = [1000, 5000, CALLS];
const CALLS_PER_SESSION = 10;
const BULKY = Array.from({ length: 400 }, (_, at) => `step ${at} compiled and wrote its object file`).join('\n');

/** Each host gives a function that opens a session with a prompt, which gives a function that makes one shell call. */
const HOSTS = {
  OpenClaw({ registerWithOpenClaw, respond }, workspace, env) {
    const host = fakeOpenClaw((api, modules) => registerWithOpenClaw(api, respond, env, modules), { workspace });
    return async (session, prompt) => {
      const run = await host.run(session);
      await run.prompt(prompt);
      return async (id, command, output) => {
        const params = await run.rewrite({ command }, { toolCallId: id });
        return run.exec(params?.command ?? command, output, 0, id);
      };
    };
  },

  async opencode({ opencodeHooks, respond }, directory, env) {
    const client = { session: { get: async () => ({ data: {} }), messages: async () => ({ data: [] }) } };
    const hooks = await opencodeHooks({ client, directory }, respond, env);
    return async (sessionID, text) => {
      await hooks['chat.message']({ sessionID }, { message: { id: 'm' }, parts: [{ id: 'p', type: 'text', text }] });
      return async (callID, command, output) => {
        const call = { tool: 'bash', sessionID, callID, args: { command } };
        const result = { output, metadata: { exit: 0 } };
        await hooks['tool.execute.before'](call, call);
        await hooks['tool.execute.after'](call, result);
        return result.output;
      };
    };
  },
};

/** The heap of a process that keeps a plugin loaded, with a stand-in for the host. One result in ten is shortened. */
export async function run() {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const source = await loadSource('entry/stages/respond.ts', 'hosts/openclaw/plugin.ts', 'hosts/opencode/plugin.ts');
  for (const [name, load] of Object.entries(HOSTS)) {
    const openSession = await load(source, scratchFolder(), { HOME: scratchFolder(), SHELL: '/bin/bash' });
    const megabytes = [];
    let shortened = 0;
    let call;
    for (let count = 1; count <= CALLS; count++) {
      const isFirst = count % CALLS_PER_SESSION === 1;
      if (isFirst) call = await openSession(`session-${count}`, 'show the error');
      const [command, output] = isFirst ? ['make', `${BULKY} ${count}`] : [`grep -rn word${count} src`, 'one line'];
      const seen = await call(`call-${count}`, command, output);
      if (seen.startsWith('[spillway')) shortened++;
      if (!READINGS.includes(count)) continue;
      collect();
      collect();
      megabytes.push(process.memoryUsage().heapUsed / 2 ** 20);
    }
    const readings = megabytes.map((size, at) => `${size.toFixed(1)} MB at ${READINGS[at]}`).join(', ');
    const growth = (megabytes.at(-1) / megabytes[0]).toFixed(2);
    console.log(`${name}: live heap ${readings} calls (${growth}×); ${shortened} results shortened`);
  }
}
