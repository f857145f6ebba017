import { expect, test } from 'vitest';
import { CLIENTS, drive } from './drive.js';

const FILES = {
  Makefile: 'test:\n\t@seq 400 | sed "s/.*/ok & - case number & passes/"; cat last.txt\n',
  'last.txt': '```\n**not bold** [no link](#x)\n',
  'prices.ts': Array.from({ length: 300 }, (_, at) => `export const price${at} = cents(${at * 37});\n`).join(''),
};
const TERMINAL = { interactive: true, settleMs: 500, timeoutMs: 120_000, files: FILES };
const MAKE = { tool: 'Bash', input: { command: 'make test' } };
const settings = { permissions: { allow: ['Bash(make test)'] } };

/** Waits for a text, so that the next screen has it. */
const until = (after) => ({ after });
const count = (screen, text) => screen.split(text).length - 1;
const lanes = ({ requests }) => requests.map(({ lane }) => lane).filter((lane) => lane !== 'side');

test('a shortened result has a note, and the saving and the cache have a line, none of which the model gets', async () => {
  const run = await drive({
    ...TERMINAL,
    settings,
    billing: {},
    virtualClock: true,
    prompt: [
      'Test it',
      until('(est.) | cache cold in 4m'),
      { type: '/spillway:show' },
      until('not bold'),
      { type: '/spillway' },
      { gapSeconds: 400 },
      until('cache cold\n'),
      'Thanks',
    ],
    steps: [MAKE, { text: 'All pass.' }, { text: 'Welcome.' }],
  });
  const [, noted, , shown, , cold, last] = run.screens;
  expect(noted).toMatch(/spillway: Shortened make test for the model\. All of it: \/spillway:show \w{8}/);
  expect(noted).toMatch(/spillway: saved \$0\.\d\d \(est\.\) \| cache cold in 4m/);
  expect(shown).toMatch(/case number 399 passes.*```\s+\*\*not bold\*\* \[no link\]\(#x\)/s);
  expect(cold).toMatch(/\| cache cold\n/);
  expect(last).toContain('Spillway is on, and in this session has saved');
  expect(lanes(run)).toEqual(['main', 'main', 'main']);
  expect(JSON.stringify(run.requests)).not.toMatch(/Shortened|All of it|number 399|cache cold|is on,/);
});

test('/compact shows no hook’s command, to the user or the model', async () => {
  const run = await drive({
    ...TERMINAL,
    prompt: ['Look at it', { type: '/compact', after: '· done' }, until('Compacted ('), 'Go on'],
    steps: [{ tool: 'Read', input: { file_path: '{{project}}/prices.ts' } }, { text: 'Looked.' }, { text: 'On.' }],
  });
  expect(run.screens.at(-1)).toContain('Compacted (');
  expect(run.screens.at(-1) + run.sent.at(-1)).not.toMatch(/hook\.cjs|\ufffd/);
});

test.each(Object.values(CLIENTS))(
  '%s says once that a setting is wrong, and goes on with its default',
  async (client) => {
    const files = { ...FILES, 'spillway.config.json': '{"maxInlineChars": "12k"}' };
    const steps = [MAKE, { text: 'All pass.' }];
    const run = await drive({ ...TERMINAL, files, settings, prompt: 'Test it', steps }, client);
    expect(count(run.screens[0].replace(/\s+/g, ' '), 'maxInlineChars must be a whole number')).toBe(1);
    expect(run.toolResults[0].seen).toMatch(/^\[spillway /);
    expect(JSON.stringify(run.requests)).not.toContain('maxInlineChars');
  },
);

test('/spillway off leaves one session alone but for the way back, and show --preview gives what the model got', async () => {
  const fetch = { tool: 'mcp__spillway__fetch', input: { id: { from: '\\[spillway (\\w+):' }, lines: '7' } };
  const DONE = { text: 'Done.' };
  const run = await drive({
    ...TERMINAL,
    settings,
    prompt: [
      ...['One', { type: '/spillway:show --preview' }, until('More: mcp__spillway__fetch')],
      ...[{ type: '/spillway off' }, until('until /spillway on'), 'Two'],
      ...[{ type: '/spillway on' }, until('Spillway is on'), 'Three'],
    ],
    steps: [MAKE, DONE, MAKE, fetch, DONE, MAKE, DONE],
  });
  const [first, whileOff, fetched, again] = run.toolResults.map(({ seen }) => seen);
  expect(run.screens[2]).toContain(first.slice(0, 40));
  expect([first, whileOff, again].map((seen) => seen.startsWith('[spillway '))).toEqual([true, false, true]);
  expect(fetched).toContain('case number 7 passes');
});
