import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { chatCompletions } from './chat-completions.js';

const source = (name) =>
  Array.from({ length: 900 }, (_, at) => `export const ${name}${at + 1} = ${at * 7919};`).join('\n');
const NOTES = 'A line of notes that the agent wrote.\n'.repeat(40);

/**
 * The sweep, on a host that speaks chat completions. `drive(scenario)` plays four prompts, each in a new process: the
 * third in a fork, and the last without our tool. The host's window is such that it would summarise at about 75,000 tokens.
 */
export function describeSweep({ drive, pathField }) {
  const file = (name, tool, path, more) => ({ name, tool, input: { [pathField]: `{{project}}/${path}`, ...more } });
  const echo = (name) => ({ name, tool: 'bash', input: { command: `echo ${name}` } });
  const before = [
    [file('notes', 'write', 'notes.txt', { content: NOTES }), 9000],
    [file('alpha', 'read', 'alpha.js'), 10_000],
    [file('beta', 'read', 'beta.js'), 25_000],
    [file('gamma', 'read', 'gamma.js'), 40_000],
    [echo('one'), 60_000],
    [echo('two'), 70_000],
  ].map(([step, promptTokens]) => ({ ...step, promptTokens, thinking: `Old thought on ${step.name}.` }));
  const after = [
    { name: 'fetch', tool: 'spillway_fetch', input: { id: '<<(\\w{8}): swept \\S*beta>>', grep: 'beta77 ' } },
    file('blind', 'write', 'alpha.js', { content: 'blind' }),
    file('reread', 'read', 'notes.txt'),
    file('informed', 'write', 'notes.txt', { content: 'informed' }),
    { text: 'Finished.' },
    file('blindLater', 'write', 'gamma.js', { content: 'blind' }),
    { text: 'Carried on.' },
  ].map((step) => ({ ...step, promptTokens: 12_000, thinking: 'New thought.' }));

  describe('a session that nears the host’s summary', () => {
    let session;
    let turns;
    let withoutTool;
    beforeAll(async () => {
      session = await drive({
        files: Object.fromEntries(['alpha', 'beta', 'gamma'].map((name) => [`${name}.js`, source(name)])),
        env: { SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '2' },
        steps: [...before, ...after],
      });
      turns = session.requests.filter(({ main }) => main).map(({ body }) => body);
      withoutTool = turns.pop();
    });

    test('is swept: old results and inputs become stubs, and the calls stay', () => {
      const [whole, swept] = turns.slice(before.length - 1);
      expect(JSON.stringify(whole)).toContain('alpha450 =');
      const results = chatCompletions.resultsIn(swept).map(({ text }) => text);
      expect(results).toHaveLength(before.length);
      for (const stub of results.slice(1, 4)) expect(stub).toMatch(/^\[spillway \w{8}: swept project\/\w+\.js, ok, /);
      expect(results.slice(4)).toEqual(['one\n', 'two\n']);
      const [write] = swept.messages.find(({ tool_calls }) => tool_calls).tool_calls;
      expect(JSON.parse(write.function.arguments).content).toMatch(/^\[spillway \w{8}: swept text\]$/);
    });

    test('loses the thinking from before the sweep, and keeps what came after', () => {
      const sent = turns.map((body) => JSON.stringify(body));
      expect(sent[before.length - 1]).toContain('Old thought');
      expect(sent.slice(before.length).join()).not.toContain('Old thought');
      expect(sent.at(-1).match(/New thought/g)).toHaveLength(after.length);
    });

    test('is sent the same history at every request, after a restart and in a fork', () => {
      const histories = turns.slice(before.length).map(({ messages }) => messages);
      expect(histories).toHaveLength(after.length + 1);
      for (const [at, history] of histories.slice(0, -1).entries())
        expect(histories[at + 1].slice(0, history.length)).toEqual(history);
    });

    test('gets every text back once the agent lacks our tool, without the thinking that followed the sweep', () => {
      expect(JSON.stringify(withoutTool.tools)).not.toContain('spillway_fetch');
      expect(JSON.stringify(withoutTool)).toContain('beta450 =');
      expect(JSON.stringify(withoutTool)).not.toMatch(/: swept |thought/);
    });

    test('gets a swept result back, and cannot overwrite a swept file unread', () => {
      const { seen, project } = session;
      expect(seen.fetch).toContain('export const beta77 = ');
      for (const name of ['blind', 'blindLater']) expect(seen[name]).toContain('Read it again');
      expect(readFileSync(join(project, 'alpha.js'), 'utf8')).toBe(source('alpha'));
      expect(readFileSync(join(project, 'notes.txt'), 'utf8')).toBe('informed');
    });
  });
}
