import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { CLIENTS, drive } from './drive.js';
import { textOf } from './rig/mock-api.mjs';

const SWEEP = '/compact spillway:sweep';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const DONE = { thinking: 'Finished.', text: 'Done.' };
const env = { SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '1' };

const source = (name, lines = 60) =>
  Array.from({ length: lines }, (_, at) => `export const ${name}${at} = price(${at * 37}) * "é";\n`).join('');
const step = (tool, input, usage) => ({ thinking: `Next, ${tool}.`, text: `Using ${tool}.`, tool, input, usage });
const bash = (command, usage) => step('Bash', { command }, usage);
const read = (name, usage) => step('Read', { file_path: `{{project}}/${name}` }, usage);
const files = { 'a.ts': source('alpha'), 'b.ts': source('beta'), 'c.ts': source('gamma') };

const lanesOf = ({ requests }) => [...new Set(requests.map(({ lane }) => lane))];
const blocksOf = ({ body }, type) =>
  body.messages.flatMap(({ content }) => content).filter((block) => block.type === type);
const resultsIn = (request) => blocksOf(request, 'tool_result').map(({ content }) => textOf(content));
const noticesOf = ({ events }) => events.filter(({ subtype }) => subtype === 'ui_log').map(({ text }) => text);
const idIn = (stub) => /\[spillway (\w+)/.exec(stub)[1];
const sizeOf = ({ body }) => JSON.stringify(body.messages).length;

describe.each([CLIENTS.current, CLIENTS.earlyMods])('%s', (client) => {
  test('a sweep over thinking is accepted at once, shrinks the request, and gives results back exactly', async () => {
    const run = await drive(
      {
        files,
        env,
        onPermissionPrompt: 'allow',
        prompt: ['Look around', SWEEP, 'Go on', SWEEP, 'Finish'],
        steps: [
          bash('cat a.ts'),
          read('b.ts'),
          { thinking: 'Both.', calls: [bash('cat c.ts; echo TypeError: boom; exit 3'), bash('echo small')] },
          DONE,
          read('b.ts'),
          DONE,
          DONE,
        ],
      },
      client,
    );
    expect(lanesOf(run)).toEqual(['main']);
    const [before, after, last] = [3, 4, 6].map((at) => run.requests[at]);
    expect(sizeOf(after)).toBeLessThan(sizeOf(before) - 5000);
    expect(blocksOf(after, 'tool_use')).toEqual(blocksOf(before, 'tool_use'));
    expect(run.sent[4]).toMatch(/Look around.*Using Bash\..*Using Read\..*Done\..*Go on/s);
    expect(run.sent[4]).not.toContain('through the compaction');
    const stubs = Object.fromEntries(blocksOf(after, 'tool_result').map((block) => [block.tool_use_id, block]));
    const [cat, file, failed, small] = run.toolResults.slice(0, 4).map(({ id }) => textOf(stubs[id].content));
    expect(file).toContain('swept project/b.ts, ok');
    expect(failed).toMatch(/exit 3.*\nTypeError: boom/);
    expect(stubs[run.toolResults[2].id].is_error).toBe(true);
    expect(small).toMatch(/^small/);
    for (const [at, stub] of [cat, file, failed].entries())
      expect((await run.cli(['show', idIn(stub), '--raw'])).stdout).toBe(run.toolResults[at].seen);
    expect(run.toolResults[4].seen).toContain('beta59');
    expect(resultsIn(last)[0]).toBe(cat);
    expect(resultsIn(last).join()).not.toContain('beta30');
    const ledger = readdirSync(join(run.home, 'ledger')).map((day) =>
      readFileSync(join(run.home, 'ledger', day), 'utf8'),
    );
    expect(
      ledger
        .join()
        .match(/(?<="op":")(?:sweep|fetch-back)/g)
        .join(' '),
    ).toBe('sweep sweep sweep fetch-back sweep');
    const [usage] = JSON.parse((await run.cli(['usage', 'session', '--json'])).stdout).sessions;
    expect(usage.outputTokens).toBe(7 * 20);
  });

  test('a critical memory and the rules put back after a summary each stay in a swept context once', async () => {
    const cli = `'${process.execPath}' '${join(PLUGIN, 'dist/cli.cjs')}'`;
    const run = await drive(
      {
        files,
        env: { ...env, SPILLWAY_CHECKPOINTS_FORK: 'never' },
        setup: `${cli} memory save freeze 'Fridays are frozen.' -p critical`,
        prompt: ['Look around. Never push.', SWEEP, 'Go on', '/compact', 'Look again', SWEEP, 'Finish'],
        steps: [bash('cat a.ts'), DONE, DONE, bash('cat b.ts'), DONE, DONE],
      },
      client,
    );
    const timesSent = (part) => run.sent.map((text) => text.split(part).length - 1);
    expect(noticesOf(run).filter((notice) => notice.startsWith('Swept'))).toHaveLength(2);
    expect(timesSent('Fridays are frozen.')).toEqual([1, 1, 1, 1, 1, 1]);
    expect(timesSent('kept word for word through the compaction')).toEqual([0, 0, 0, 1, 1, 1]);
  });

  test('/spillway:sweep makes no request, and the agent fetches a result back after a resume', async () => {
    const first = `{{claude}} -p --plugin-dir ${PLUGIN}`;
    const run = await drive(
      {
        files,
        env,
        setup: `${first} 'Look around' </dev/null
          (echo '{"type":"user","message":{"role":"user","content":"/spillway:sweep"}}'; sleep 15) |
            ${first} --continue --verbose --input-format stream-json --output-format stream-json`,
        args: ['--continue'],
        prompt: 'Go on',
        steps: [
          { thinking: 'Both.', calls: [bash('cat a.ts'), bash('echo small')] },
          DONE,
          step('mcp__spillway__fetch', { id: { from: '\\[spillway (\\w+): swept cat' } }),
          DONE,
        ],
        onPermissionPrompt: 'allow',
      },
      client,
    );
    expect(run.requests.map(({ lane }) => lane)).toEqual(['main', 'main', 'main', 'main']);
    expect(resultsIn(run.requests[2]).sort()).toEqual([
      expect.stringMatching(/^\[spillway \w+: swept cat a.ts, ok/),
      'small',
    ]);
    expect(run.toolResults[2].seen).toContain(run.toolResults[0].seen);
  });
});

test('skills, recent images and instructions that hang on a result outlast a sweep and a resume', async () => {
  const first = `{{claude}} -p --plugin-dir ${PLUGIN} --allowedTools Skill --`;
  const run = await drive({
    files: {
      ...files,
      'sub/CLAUDE.md': 'Indent with tabs here.',
      'sub/d.ts': source('delta'),
      '.claude/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidy up\n---\nSort the imports.',
    },
    env: { SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '2' },
    setup: `'${process.execPath}' '${join(PLUGIN, 'dist/cli.cjs')}' memory save freeze 'Fridays are frozen.' -p critical
      echo ${PIXEL} | base64 -d > pixel.png; exec </dev/null; ${first} 'Look around'; ${first}continue '${SWEEP}'`,
    args: ['--continue'],
    prompt: 'Go on',
    steps: [bash('cat a.ts'), step('Skill', { skill: 'tidy' }), read('sub/d.ts'), read('pixel.png'), DONE, DONE],
  });
  const after = JSON.stringify(run.requests.at(-1).body.messages);
  expect(lanesOf(run)).toEqual(['main']);
  expect(after).not.toContain('alpha30');
  for (const kept of ['Sort the imports.', 'Indent with tabs here.', PIXEL]) expect(after).toContain(kept);
  expect(after.match(/Fridays are frozen/g)).toHaveLength(1);
});

test('a preview points at the artifact that it already has, and nothing sent changes until the sweep', async () => {
  const calls = Array.from({ length: 8 }, (_, at) => bash(`echo ${at}`));
  const run = await drive({
    files: {
      'big.log': Array.from(
        { length: 400 },
        (_, at) => `error: job ${at} lost ${'xyz'[at % 3].repeat(at % 40)} its lease on shard ${at * 7}\n`,
      ).join(''),
    },
    env,
    prompt: ['Look around', SWEEP, 'Go on'],
    steps: [bash('cat big.log'), ...calls, DONE, DONE],
  });
  const history = run.requests
    .slice(0, 10)
    .map(({ body }) =>
      body.messages.map(({ content }) =>
        typeof content === 'string'
          ? [content]
          : content.map((block) => block.text ?? block.content ?? block.input ?? block.thinking),
      ),
    );
  for (const [at, earlier] of history.slice(0, -1).entries())
    expect(history[at + 1].slice(0, earlier.length)).toEqual(earlier);
  const stub = resultsIn(run.requests.at(-1))[0];
  expect(stub).toContain('swept cat big.log, ok, 400 lines');
  expect(idIn(stub)).toBe(idIn(run.toolResults[0].seen));
});

test('the body of a Write goes, and a Write of a stub is refused', async () => {
  const write = (name, content) => step('Write', { file_path: `{{project}}/${name}`, content });
  const imitation =
    '[spillway abcd1234: swept text of this edit; never write this line. Get it back: spillway show abcd1234]';
  const run = await drive({
    env,
    permissionMode: 'acceptEdits',
    prompt: ['Write it', SWEEP, 'Go on'],
    steps: [write('a.ts', files['a.ts']), DONE, write('b.ts', imitation), DONE],
  });
  const { content } = blocksOf(run.requests[2], 'tool_use')[0].input;
  expect(lanesOf(run)).toEqual(['main']);
  expect((await run.cli(['show', idIn(content), '--raw'])).stdout).toBe(files['a.ts']);
  expect(run.toolResults[1]).toMatchObject({ isError: true, seen: expect.stringContaining("Spillway's stand-in") });
  expect(existsSync(join(run.root, 'project/b.ts'))).toBe(false);
});

test('when nothing can be stored the conversation stays as it was, and is not summarised', async () => {
  const run = await drive({
    files,
    env,
    setup: 'mkdir ~/.spillway && touch ~/.spillway/artifacts',
    prompt: ['Look around', SWEEP, 'Go on'],
    steps: [read('a.ts'), DONE, DONE],
  });
  expect(lanesOf(run)).toEqual(['main']);
  expect(resultsIn(run.requests.at(-1))).toEqual([run.toolResults[0].seen]);
  expect(JSON.stringify(run.events)).toContain('Nothing was swept');
});

describe('a context that is mostly old results', () => {
  const names = Array.from({ length: 6 }, (_, at) => `part${at}.ts`);
  const size = (tokens) => ({ cache_read_input_tokens: tokens, cache_creation_input_tokens: 500 });
  const scenario = (mode, last = []) => ({
    files: Object.fromEntries(names.map((name) => [name, source('item', 900)])),
    env: { ...env, SPILLWAY_LONG_SESSIONS_MODE: mode, SPILLWAY_LONG_SESSIONS_MAX_RISK: '0.5' },
    steps: [
      ...names.map((name, at) => read(name, size(20_000 + at * 20_000))),
      ...Array.from({ length: 16 }, (_, at) => bash(`echo ${at}`, size(140_000))),
      ...last,
      { ...DONE, usage: size(140_000) },
      { ...DONE, usage: size(140_000) },
    ],
  });

  test('is compacted in auto when that saves more, once, with a checkpoint', async () => {
    const auto = scenario('auto');
    const run = await drive({
      ...auto,
      env: {
        ...auto.env,
        SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '99',
        SPILLWAY_CHECKPOINTS_FORK: 'never',
        SPILLWAY_LONG_SESSIONS_MAX_RISK: '1',
      },
      steps: [
        bash('echo start', size(15_000)),
        ...Array.from({ length: 30 }, (_, at) => bash(`echo ${at}`, size(330_000))),
      ],
      prompt: 'Never push. Look around',
      lingerMs: 4000,
    });
    const summaries = run.requests.filter(({ lane }) => lane === 'compact');
    expect(noticesOf(run)).toEqual([
      expect.stringMatching(/^Compacting early/),
      expect.stringMatching(/^Compacted from/),
    ]);
    expect(summaries).toHaveLength(1);
    expect(JSON.stringify(summaries[0].body.messages.at(-1))).not.toContain('spillway:checkpoint');
  });

  test("is swept in auto in place of the client's own summary", async () => {
    const auto = scenario('auto', [bash('echo full', size(140_000)), bash('echo on', size(30_000))]);
    auto.steps.splice(
      6,
      17,
      ...Array.from({ length: 16 }, (_, at) => bash(`echo ${at}`, size(125_000))),
      bash('echo full', size(175_000)),
    );
    const run = await drive({
      ...auto,
      files: Object.fromEntries(names.map((name) => [name, source('item', 1100)])),
      env: { ...auto.env, CLAUDE_CODE_AUTO_COMPACT_WINDOW: '200000' },
      prompt: 'Look around',
    });
    expect(lanesOf(run)).toEqual(['main']);
    expect(resultsIn(run.requests.at(-1))[0]).toContain('swept');
  });
});
