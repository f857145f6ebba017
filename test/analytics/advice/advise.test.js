import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { advise } from '../../../src/analytics/advice/advise.ts';
import { runReplay } from '../../../src/analytics/replay/report.ts';
import { reader } from '../../../src/hosts/claude-code/transcript.ts';
import { sandbox } from '../../support/sandbox.js';
import { MODEL, OUTPUT, READ, SCALE, sessionScript, WRITE } from '../savings/session-script.js';

const MINUTE = 60_000;
const long = () => sessionScript('session-a', MODEL, '5m').work(300, 1000).say();

function save(box, scripts) {
  const folder = join(box.env.CLAUDE_CONFIG_DIR, 'projects/shop');
  return [scripts]
    .flat()
    .map((script, at) => ({ reader, path: box.write(join(folder, `${at}.jsonl`), script.text()) }));
}

/** `files` are written in Claude Code's folder. */
function adviceFor(scripts, { installedIn = ['claude-code'], maxBytes, files = {}, ...settings } = {}) {
  const box = sandbox();
  for (const [name, json] of Object.entries(files))
    box.write(join(box.env.CLAUDE_CONFIG_DIR, name), JSON.stringify(json));
  return advise(box.runtime(settings), { sources: save(box, scripts), installedIn, maxBytes });
}

const ids = (...args) => adviceFor(...args).advice.map(({ id }) => id);
const client = (settings) => ({ files: { 'settings.json': settings } });

describe('settings', () => {
  test('a saving is the difference between two replays, and earlier summaries are advised once', () => {
    const box = sandbox();
    const sources = save(box, long());
    const replayed = runReplay(box.runtime(), { sources });
    const { advice, bill_usd } = advise(box.runtime(), { sources, installedIn: ['claude-code'] });
    expect(advice.map(({ id }) => id)).toEqual(['auto']);
    expect(advice[0].saving_usd).toBeCloseTo(replayed.auto.saved_usd - replayed.saved_usd, 3);
    expect(bill_usd).toBe(replayed.bill_usd);
  });

  test('what is set already is not advised, in Spillway or in the client', () => {
    const deferring = () =>
      sessionScript('a', MODEL, '5m')
        .attach({ type: 'deferred_tools_delta', addedNames: ['WebFetch'] })
        .work(60);
    expect(ids(long(), { 'longSessions.mode': 'auto' })).toEqual([]);
    expect(ids(long(), client({ env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '233000' } }))).toEqual([]);
    expect(ids(deferring())).toEqual([]);
    expect(ids(deferring(), { installedIn: [] })).toEqual(['install']);
    expect(ids(deferring(), { enabled: false })).toEqual(['enable']);
  });

  function withBreaks(tier, pause) {
    const script = sessionScript('session-a', MODEL, tier);
    for (let turn = 0; turn < 8; turn++)
      script
        .work(9)
        .say()
        [pause](7 * MINUTE)
        .prompt('Go');
    return script;
  }
  const NO_EXTRAS = { promptSuggestionEnabled: false, awaySummaryEnabled: false };

  test('short breaks on the 5-minute cache call for one remedy, and are named as a habit', () => {
    const { advice, habits } = adviceFor(withBreaks('5m', 'pause'), client(NO_EXTRAS));
    expect(advice.map(({ command }) => command)).toEqual(['export CLAUDE_CODE_PROMPT_CACHE_TTL=1h']);
    expect(habits).toMatchObject([{ reason: 'expired', requests: 7 }]);
    expect(adviceFor(withBreaks('5m', 'pause'), client({ ...NO_EXTRAS, promptCacheTtl: '1h' }))).toMatchObject({
      advice: [],
      habits: [],
    });
  });

  test('work with no breaks is cheaper on the 5-minute cache', () => {
    expect(ids(sessionScript().work(60, 1000))).toEqual(['cache-5-minute']);
  });

  test('a suggestion costs a read of the context for each turn, and a recap one for each absence', () => {
    const saving = (settings) =>
      adviceFor(withBreaks('1h', 'wait'), client(settings)).advice.find(({ id }) => id === 'suggestions-and-recaps');
    const each = 7 * (20_100 * READ + 150 * OUTPUT);
    expect(saving({}).saving_usd).toBeCloseTo(2 * each, 3);
    expect(saving({ promptSuggestionEnabled: false })).toMatchObject({
      saving_usd: expect.closeTo(each, 3),
      command: `claude --settings '{"awaySummaryEnabled":false}'`,
    });
    expect(saving(NO_EXTRAS)).toBeUndefined();
  });
});

describe('the fixed prefix', () => {
  const WORDS = 'word '.repeat(900);
  const TOKENS = (WORDS.length / 4.5) * SCALE;
  const listing = (script) =>
    script
      .attach({
        type: 'skill_listing',
        content: ['ship', 'idle', 'kit:lint'].map((name) => `- ${name}: ${WORDS}`).join('\n'),
      })
      .attach({ type: 'agent_listing_delta', addedTypes: ['critic', "x'; rm -rf ~"], addedLines: [WORDS, WORDS] })
      .attach({ type: 'mcp_instructions_delta', addedNames: ['tickets', 'db'], addedBlocks: [WORDS, WORDS] })
      .attach({ type: 'instructions', files: [{ path: '/my shop/CLAUDE.md', content: 'x'.repeat(10_000) + WORDS }] });
  const sessions = (count) =>
    Array.from({ length: count }, (_, at) => listing(sessionScript(`session-${at}`, MODEL, '5m')).work(60));
  const using = (scripts) => {
    scripts[0].call('s', 'Skill', { skill: 'ship' }, 'ok').call('m', 'mcp__db__query', {}, 'ok');
    return scripts;
  };

  test('what no session used is priced by the requests that carried it', () => {
    const { advice } = adviceFor(using(sessions(3)));
    expect(advice.map(({ command }) => command).sort()).toEqual([
      `\${EDITOR:-vi} '/my shop/CLAUDE.md'`,
      `claude --settings '{"permissions":{"deny":["Agent(critic)"]}}'`,
      `claude --settings '{"skillOverrides":{"idle":"user-invocable-only"}}'`,
      'claude mcp remove tickets',
      'claude plugin disable kit',
    ]);
    const server = advice.find(({ id }) => id === 'unused-mcp-server');
    expect(server.saving_usd).toBeCloseTo(TOKENS * (3 * 0.625 * WRITE + 179 * READ), 3);
  });

  test('what the user has turned off, removed or cut since is left out', () => {
    const settings = {
      enabledPlugins: { 'kit@market': false },
      skillOverrides: { idle: 'user-invocable-only' },
      permissions: { deny: ['Agent(critic)'] },
    };
    const files = {
      'settings.json': settings,
      '.claude.json': { projects: { '/my shop': { mcpServers: { db: {} } } } },
    };
    expect(ids(using(sessions(3)), { files })).toEqual(['long-instructions']);
    const latest = sessionScript('latest', MODEL, '5m')
      .wait(60 * MINUTE)
      .attach({ type: 'skill_listing', content: '- ship' })
      .say();
    expect(ids([...using(sessions(3)), latest])).toEqual([]);
  });

  test.each([
    ['a resource is read', (script) => script.call('r', 'ReadMcpResourceTool', { server: 'tickets' }, 'ok')],
    ['a resource is named', (script) => script.prompt('See @tickets:issue://12')],
    [
      'a prompt is typed',
      (script) =>
        script.prompt('<command-message>x</command-message>\n<command-name>/mcp__tickets__triage</command-name>'),
    ],
  ])('a server is in use when %s', (_how, use) => {
    const scripts = using(sessions(3));
    use(scripts[1]).say();
    expect(ids(scripts)).not.toContain('unused-mcp-server');
  });

  test('two sessions do not show that something is unused', () => {
    expect(ids(sessions(2))).toEqual(['long-instructions']);
  });

  test('a plugin whose command was typed is in use', () => {
    const scripts = sessions(3);
    scripts[1].prompt('<command-message>lint</command-message>\n<command-name>/kit:lint</command-name>').say();
    expect(ids(scripts)).not.toContain('unused-plugin');
  });
});

test('only the newest transcripts are read, and the rest are counted', () => {
  expect(adviceFor([sessionScript('a').work(3), sessionScript('b').work(3)], { maxBytes: 1 })).toMatchObject({
    sessions: 1,
    unread_transcripts: 1,
  });
});

test('a second run reads only the transcripts that have changed', () => {
  const box = sandbox();
  const read = [];
  const counting = { ...reader, read: (path) => read.push(path) && reader.read(path) };
  const sources = save(box, [long(), sessionScript('b').work(3)]).map(({ path }) => ({ reader: counting, path }));
  const run = (settings) => advise(box.runtime(settings), { sources, installedIn: [] });
  expect(run()).toEqual(run());
  box.write(sources[1].path, sessionScript('b').work(4).text());
  expect(run().requests).toBe(305);
  expect(read.toSorted()).toEqual([0, 1, 1].map((at) => sources[at].path));
  run({ maxInlineChars: 5000 });
  expect(read).toHaveLength(5);
});

describe('the commands', () => {
  test('say when the data is too thin, and when there is nothing to gain', async () => {
    const box = sandbox();
    const said = async () => (await box.cli(['advise'])).stdout;
    expect(await said()).toContain('No Claude Code session was found');
    save(box, sessionScript().work(5, 100_000));
    expect(await said()).toContain('too little to advise from: 1 session of 5 requests');
    save(box, sessionScript('session-a', MODEL, '5m').work(60));
    expect(await said()).toContain('There is nothing worth changing');
  });

  test('advise changes nothing; status and report give its advice; and its command takes it off the list', async () => {
    const box = sandbox();
    save(box, long());
    const listed = async () => JSON.parse((await box.cli(['advise', '--json'])).stdout).advice;
    const advice = await listed();
    const out = join(box.root, 'report.html');
    const [status] = await Promise.all([box.cli(['status']), box.cli(['report', '--out', out])]);
    expect(status.stdout).toMatch(/not installed.*Nothing has been saved yet.*Top advice/s);
    expect(status.stdout).toContain(`${advice[0].bill_saved_pct}% of the bill`);
    for (const { command } of advice) expect(readFileSync(out, 'utf8')).toContain(command);
    await box.cli(
      advice
        .find(({ id }) => id === 'auto')
        .command.split(' ')
        .slice(1),
    );
    expect((await listed()).map(({ id }) => id)).toEqual(['install']);
  });
});
