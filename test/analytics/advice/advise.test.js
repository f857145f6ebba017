import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { advise } from '../../../src/analytics/advice/advise.ts';
import { runReplay } from '../../../src/analytics/replay/run.ts';
import { reader } from '../../../src/hosts/claude-code/transcript.ts';
import { sandbox } from '../../support/sandbox.js';
import { MODEL, READ, SCALE, sessionScript, WRITE } from '../savings/session-script.js';

const MINUTE = 60_000;
const long = () => sessionScript('session-a', MODEL, '5m').work(300, 1000).say();

function save(box, scripts) {
  const folder = join(box.env.CLAUDE_CONFIG_DIR, 'projects/shop');
  return [scripts]
    .flat()
    .map((script, at) => ({ reader, path: box.write(join(folder, `${at}.jsonl`), script.text()) }));
}

function adviceFor(scripts, { installedIn = ['claude-code'], maxBytes, ...settings } = {}) {
  const box = sandbox();
  return advise(box.runtime(settings), { sources: save(box, scripts), installedIn, maxBytes });
}

const ids = (...args) => adviceFor(...args).advice.map(({ id }) => id);

describe('settings', () => {
  test('a saving is the difference between two replays, and the largest comes first', () => {
    const box = sandbox();
    const sources = save(box, long());
    const saved = (mode) => runReplay(box.runtime(), { sources }, mode).saved_usd;
    const { advice } = advise(box.runtime(), { sources, installedIn: ['claude-code'] });
    expect(advice.map(({ id }) => id).sort()).toEqual(['auto', 'host-threshold']);
    expect(advice[0].saving_usd).toBeGreaterThanOrEqual(advice[1].saving_usd);
    expect(advice.find(({ id }) => id === 'auto').saving_usd).toBeCloseTo(saved('auto') - saved('sweep'), 3);
  });

  test('what is set already is not advised', () => {
    const thinking = () => Object.assign(sessionScript(), { thinking: 2000 }).work(150);
    expect(ids(long(), { 'longSessions.mode': 'auto' })).toEqual([]);
    expect(ids(thinking(), { 'longSessions.mode': 'off' })).toContain('sweep');
    expect(ids(thinking(), { installedIn: [] })[0]).toBe('install');
    expect(ids(thinking(), { enabled: false })[0]).toBe('enable');
  });

  test('short breaks on the 5-minute cache call for the longer one or for pings, and are named as a habit', () => {
    const script = sessionScript('session-a', MODEL, '5m');
    for (let turn = 0; turn < 8; turn++)
      script
        .work(30)
        .say()
        .pause(7 * MINUTE);
    const { advice, habits } = adviceFor(script);
    expect(advice.map(({ command }) => command)).toEqual([
      'export CLAUDE_CODE_PROMPT_CACHE_TTL=1h',
      'spillway settings set promptCache.keepWarmWhileIdle true',
    ]);
    expect(habits).toMatchObject([{ reason: 'expired', requests: 7 }]);
  });

  test('work with no breaks is cheaper on the 5-minute cache', () => {
    expect(ids(sessionScript().work(60, 1000))).toEqual(['cache-5-minute']);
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
    expect(existsSync(box.home)).toBe(false);
    const out = join(box.root, 'report.html');
    const [status] = await Promise.all([box.cli(['status']), box.cli(['report', '--out', out])]);
    expect(status.stdout).toMatch(/not installed.*Nothing has been saved yet.*Top advice/s);
    expect(status.stdout).toContain(advice[0].command);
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
