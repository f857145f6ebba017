import { respond } from '../../src/entry/stages/respond.ts';
import { opencodeHooks } from '../../src/hosts/opencode/plugin.ts';

const HOUR = 3_600_000;
export const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`;
const COMMAND = `GITHUB_TOKEN=${TOKEN} sh <<'EOF'\n${'echo a long script\n'.repeat(40)}EOF`;
const source = (name) =>
  Array.from({ length: 900 }, (_, at) => `export const ${name}_${at} = ${at * 7919};`).join('\n');

/** opencode's messages for eight calls and a reply, `age` ago, and a new prompt. The provider gives every call the same id. */
export function history(age = 2 * HOUR, model = { providerID: 'anthropic', modelID: 'claude-sonnet-4-5' }) {
  const replies = Array.from({ length: 8 }, (_, at) => {
    const created = Date.now() - age - (8 - at) * 1000;
    const tokens = { input: 5, output: 50, cache: { read: at * 15_000, write: 15_000 } };
    const [tool, input] = at === 0 ? ['bash', { command: COMMAND }] : ['read', { filePath: `file${at}.js` }];
    const state = { status: 'completed', input, output: source(`file${at}`), metadata: {} };
    const time = { created, completed: created + 500 };
    return {
      info: { id: `msg_${at}`, role: 'assistant', ...model, tokens, time },
      parts: [
        { type: 'reasoning', text: `thought ${at}` },
        { type: 'tool', callID: 'call_0', tool, state },
      ],
    };
  });
  const said = (info, text) => ({ info, parts: [{ type: 'text', text }] });
  const prompt = said({ role: 'user', agent: 'build', model }, 'Go.');
  return [prompt, ...replies, said({ role: 'assistant', time: replies[7].info.time }, 'Done.'), prompt];
}

/** A new process of opencode, whose agent has `rules`. */
export async function start(box, rules = []) {
  const toasts = [];
  const client = {
    app: { agents: async () => ({ data: [{ name: 'build', permission: rules }] }) },
    config: { providers: async () => ({}) },
    session: { get: async () => ({ data: {} }) },
    tui: { showToast: async ({ body }) => toasts.push(body.message) },
  };
  const hooks = await opencodeHooks({ directory: box.project, client }, respond, box.env);
  return {
    hooks,
    toasts,
    async send(rows) {
      const messages = structuredClone(rows).map(({ info, parts }) => ({
        info: { ...info, sessionID: 'ses_1' },
        parts,
      }));
      await hooks['experimental.chat.messages.transform']({}, { messages });
      return messages.map(({ parts }) => parts);
    },
    fetch: async (input, ask) =>
      (await hooks.tool.spillway_fetch.execute(input, { sessionID: 'ses_1', agent: 'build', ask })).output,
  };
}
