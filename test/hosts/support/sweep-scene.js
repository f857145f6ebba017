import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { providers } from './providers.js';

const source = (name) =>
  Array.from({ length: 900 }, (_, at) => `export const ${name}${at + 1} = ${at * 7919};`).join('\n');
const NOTES = 'A line of notes that the agent wrote.\n'.repeat(40);
const BUILD = `build:\n\t@seq -f './tax.go:%g:2: undefined: rate' 12; false\n`;

export const ROUTES = { claude: 'anthropic/claude-opus-5-5', gpt: 'openai/gpt-5.5' };
export const turnsOf = ({ requests }) => requests.filter(({ main }) => main).map(({ body }) => body);

/** A first turn that ends at 60,000 tokens, in a host that summarises at about 70,000. */
export function longTurn(pathField) {
  const file = (name, tool, path, more) => ({ name, tool, input: { [pathField]: `{{project}}/${path}`, ...more } });
  const bash = (name, command) => ({ name, tool: 'bash', input: { command } });
  const steps = [
    [bash('notes', `cat > notes.txt <<'END'\n${NOTES}END`), 9000],
    [bash('build', 'make build 2>&1 | head -20'), 9500],
    [file('alpha', 'read', 'alpha.js'), 10_000],
    [file('beta', 'read', 'beta.js'), 25_000],
    [bash('gamma', 'cat gamma.js'), 40_000],
    [bash('one', 'echo one'), 59_000],
    [bash('two', 'echo two'), 59_500],
    [{ name: 'end', text: 'All read.' }, 60_000],
  ].map(([step, promptTokens]) => ({ ...step, promptTokens, thinking: `Old thought on ${step.name}.` }));
  const sources = Object.fromEntries(['alpha', 'beta', 'gamma'].map((name) => [`${name}.js`, source(name)]));
  return { file, steps, files: { ...sources, Makefile: BUILD }, env: { SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '3' } };
}

/** `drive(scenario)` plays each prompt in a new process. `withoutTool` are the flags that take our tool away. */
export function describeSweep({ host, drive, pathField, withoutTool }) {
  const { file, steps: before, files, env } = longTurn(pathField);
  const later = (steps) => steps.map((step) => ({ ...step, promptTokens: 12_000, thinking: 'New thought.' }));
  const fetch = (name) => ({
    name,
    tool: 'spillway_fetch',
    input: { id: '<<(\\w{8}): swept 90\\d lines>>', grep: '77 =' },
  });
  const historyOf = (body) =>
    JSON.parse(
      JSON.stringify(body.messages ?? body.input, (name, value) => (name === 'cache_control' ? undefined : value)),
    );

  describe('a session with Claude that nears the host’s summary', () => {
    const after = later([
      fetch('fetch'),
      file('blind', 'write', 'gamma.js', { content: 'blind' }),
      file('reread', 'read', 'alpha.js'),
      file('informed', 'write', 'alpha.js', { content: 'informed' }),
      { text: 'Finished.' },
      fetch('fetchInFork'),
      file('blindInFork', 'write', 'beta.js', { content: 'blind' }),
      { text: 'Carried on.' },
    ]);
    let session;
    let turns;
    let last;
    beforeAll(async () => {
      const prompts = ['work', 'carry on', ['--fork', 'try another way'], [...withoutTool, 'look']];
      session = await drive({ model: ROUTES.claude, files, env, prompts, steps: [...before, ...after] });
      turns = turnsOf(session);
      last = turns.pop();
    });

    test('is swept at the next prompt and not before, and each stub says what came of its call', () => {
      const [whole, swept] = turns.slice(before.length - 1);
      expect(JSON.stringify(whole)).not.toContain(': swept ');
      const [, build, ...others] = providers.resultsIn(swept).map(({ text }) => text);
      expect(build).toMatch(
        /^\[spillway \w{8}: swept 13 lines, failed, earlier thinking is in \w{8}\]\n\.\/tax\.go:1:2: undefined/,
      );
      for (const stub of others.slice(0, 3)) expect(stub).toMatch(/^\[spillway \w{8}: swept \d+ lines\]$/);
      expect(others.slice(3)).toEqual(['one\n', 'two\n']);
      expect(JSON.stringify(swept)).toMatch(/cat > notes.txt <<'END'\\n\[spillway \w{8}: swept text\]/);
    });

    test('loses the thinking from before the sweep, and keeps what came after', () => {
      const sent = turns.map((body) => JSON.stringify(body));
      expect(sent[before.length - 1]).toContain('Old thought');
      expect(sent.slice(before.length).join()).not.toContain('Old thought');
      expect(sent.at(-1).match(/New thought/g)).toHaveLength(after.length - 1);
    });

    test('is sent the same history at every request, after a restart and in a fork', () => {
      const results = turns.slice(before.length).map(providers.resultsIn);
      expect(results).toHaveLength(after.length);
      for (const [at, sent] of results.slice(0, -1).entries())
        expect(results[at + 1].slice(0, sent.length)).toEqual(sent);
    });

    test('gets every text back once the agent lacks our tool, without the thinking that followed the sweep', () => {
      expect(JSON.stringify(last)).toContain('beta450 =');
      expect(JSON.stringify(historyOf(last))).not.toMatch(/: swept |thought/);
    });

    test('gets a swept result back, and cannot overwrite a swept file unread, however it was read', () => {
      const { seen, project } = session;
      for (const name of ['fetch', 'fetchInFork']) expect(seen[name]).toContain('export const gamma77 = ');
      for (const name of ['blind', 'blindInFork']) expect(seen[name]).toContain('Read it again');
      expect(readFileSync(join(project, 'gamma.js'), 'utf8')).toBe(source('gamma'));
      expect(readFileSync(join(project, 'alpha.js'), 'utf8')).toBe('informed');
    });
  });

  const twoTurns = (model) =>
    drive({ model, files, env, prompts: ['work', 'carry on'], steps: [...before, ...later([fetch('fetch')])] });

  test('a session with GPT is swept, and keeps all its reasoning and each message’s phase', async () => {
    const session = await twoTurns(ROUTES.gpt);
    const history = historyOf(turnsOf(session).at(-1));
    expect(session.seen.fetch).toContain('export const gamma77 = ');
    expect(JSON.stringify(history)).not.toContain('beta450 =');
    expect(JSON.stringify(history).match(/Old thought/g)).toHaveLength(before.length);
    expect(history.find(({ role }) => role === 'assistant').phase).toBe('final_answer');
  });

  test('a session on another route is left as it is, and doctor says so', async () => {
    const session = await twoTurns(undefined);
    expect(JSON.stringify(turnsOf(session).at(-1))).toMatch(/Old thought on notes.*beta450 =/);
    const { findings } = JSON.parse((await session.cli(['doctor', host, '--json'])).stdout);
    expect(findings.find(({ topic }) => topic === `${host} sweep`).detail).toContain('nothing is swept');
  });
}
