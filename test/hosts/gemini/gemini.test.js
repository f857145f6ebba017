import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { estimateTokens } from '../../../src/core/token-estimate.ts';
import { ledgerRows } from '../../support/ledger-rows.js';
import { MEMORIES, PROJECT, PROMPTS } from '../support/hooked-scene.js';
import { playIsolated } from '../support/isolate.js';
import { expectTranscriptsRead } from '../support/own-usage.js';

const PLAYER = new URL('player.js', import.meta.url);
const INSTALL = ['install', 'gemini'];
const rule = (decision, priority, fields) => `[[rule]]\n${fields}\ndecision = "${decision}"\npriority = ${priority}\n`;
const shellRule = (decision, priority, prefixes) =>
  rule(decision, priority, `toolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(prefixes)}`);
const POLICY = shellRule('allow', 100, ['node', 'ls', 'rtk']) + shellRule('deny', 200, ['cat']);
const USER = { files: PROJECT, homeFiles: { '.gemini/policies/own.toml': POLICY } };

const shell = (name, command, more) => ({ name, tool: 'run_shell_command', input: { command, ...more } });
const COPY = '<<More: read (\\S+)\\]>>';
const fetchBack = (name, start_line, end_line) => ({
  name,
  tool: 'read_file',
  input: { file_path: COPY, start_line, end_line },
});
const textsIn = ({ body }) => body.contents.flatMap(({ parts }) => parts.flatMap(({ text }) => text ?? [])).join('\n');

describe('a session in the default approval mode', () => {
  let run;
  beforeAll(async () => {
    const server = fileURLToPath(new URL('rows-server.js', import.meta.url));
    const log = Array.from({ length: 900 }, (_, at) => `10:00:00 GET /cart/${at + 1} 200\n`).join('');
    run = await playIsolated(PLAYER, {
      ...USER,
      files: { ...PROJECT, 'app.log': log },
      settings: { mcpServers: { shop: { command: 'node', args: [server], trust: true } } },
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', SPILLWAY_MAX_INLINE_CHARS: '12000' },
      commands: [INSTALL, ...MEMORIES],
      prompts: PROMPTS,
      steps: [
        { tool: 'read_file', input: { file_path: 'suite.js' } },
        shell('success', 'node suite.js 600 0'),
        fetchBack('fetched', 100, 550),
        { name: 'grepped', tool: 'grep_search', input: { pattern: 'case 77 ', dir_path: '<<More: read (\\S+)/>>' } },
        shell('failure', 'node suite.js 4000 7'),
        fetchBack('fetchedAll'),
        { name: 'log', tool: 'read_file', input: { file_path: 'app.log' } },
        fetchBack('fetchedLog', 1, 2),
        { name: 'mcp', tool: 'mcp_shop_rows', input: {} },
        fetchBack('fetchedMcp', 450, 450),
        shell('denied', 'cat secret.txt'),
        shell('unlisted', 'touch made'),
        shell('allowed', 'ls -R'),
        shell('headed', 'ls -R | head -n 5'),
        shell('unshortened', 'node suite.js 4000 7 2500'),
        { text: 'It fails.' },
      ],
    });
  });
  afterAll(() => run?.remove());

  test('its transcript gives its usage, and confirms what was shortened', async () => {
    await expectTranscriptsRead('gemini', run);
  });

  test('a success is shortened, is no error, and stays in its untrusted tags', () => {
    expect(run.seen.success).toMatch(/^\[spillway \w{8}: exit 0, \d+ of 601 lines.*\]\n<untrusted_context>\n/);
    expect(run.seen.success).toMatch(/600 passing\nProcess Group PGID: \d+\n<\/untrusted_context>$/);
    expect(run.seen.success.length).toBeLessThan(4000);
  });

  test('a failure keeps its ending and status, and its text cannot close the tags', () => {
    expect(run.seen.failure).toMatch(/^\[spillway \w{8}: exit 7, \d+ of 4001 lines/);
    expect(run.seen.failure).toMatch(/ledger checksum mismatch in .* shard 41\nExit Code: 7\n/);
    expect(run.seen.failure.match(/<\/untrusted_context/gi)).toHaveLength(1);
  });

  test('hidden lines come back in one step, whole and in tags', () => {
    const numbers = Array.from(run.seen.fetched.matchAll(/cart case (\d+) /g), ([, number]) => Number(number));
    expect(numbers).toEqual(Array.from({ length: 451 }, (_, at) => at + 100));
    expect(run.seen.fetched).toMatch(/<untrusted_context>\n " {2}✓ cart case 100 [\s\S]*<\/untrusted_context>$/);
  });

  test('a search of all the copies is refused, as some may be another session’s', () => {
    expect(run.seen.grepped).toContain('Name one file');
  });

  test('a fetch-back too large for one result stops at a whole line, and its tags still close', () => {
    const [, last, count] = /case (\d+) .*",\n\[spillway: only the first (\d+) .*\n<\/untrusted_context>$/.exec(
      run.seen.fetchedAll,
    );
    expect(last).toBe(count);
  });

  test('a log that is read is shortened, and gains no tags', () => {
    expect(run.seen.log).toMatch(/^\[spillway \w{8}: \d+ of 900 lines/);
    expect(run.seen.fetchedLog).toContain('GET /cart/2 200');
    expect(run.seen.log + run.seen.fetchedLog).not.toContain('untrusted_context');
  });

  test('an MCP result is shortened and can be fetched back', () => {
    expect(run.seen.mcp).toMatch(/^\[spillway \w{8}: \d+ of 900 lines.*\n<untrusted_context>\n/);
    expect(run.seen.fetchedMcp).toContain('order 450 shipped');
  });

  test('permissions are decided as without us', () => {
    expect(run.seen.denied).toMatch(/^ERROR: .*denied by policy/);
    expect(run.seen.unlisted).toMatch(/^ERROR: .*denied by policy/);
    expect(run.seen.allowed).toMatch(/^<untrusted_context>\nOutput: [\s\S]*inner\.txt/);
  });

  test('a cap would turn an allowed command into a prompt, which is why there is none', () => {
    expect(run.seen.headed).toMatch(/^ERROR: .*denied by policy/);
  });

  test('a line that read_file could not give back is left to the client', () => {
    expect(run.seen.unshortened).toMatch(/^Output too large\. Showing first 8,000 and last 32,000/);
  });

  test('memories reach the first request, and a follow-up gets a recall that leads to the copies', () => {
    const [first, last] = [run.requests.find(({ main }) => main), run.requests.findLast(({ main }) => main)];
    expect(textsIn(first)).toContain('Never edit db/schema.sql by hand.');
    expect(textsIn(first)).toContain('make ship-blue');
    expect(textsIn(last)).toMatch(
      /\[spillway recall: .*\.gemini\/tmp\/project\/spillway\/ID\.json\][\s\S]*checksum mismatch/,
    );
  });

  test('a resumed session still has its first prompt, and each memory once', () => {
    const resumed = textsIn(run.requests.findLast(({ main }) => main));
    expect(resumed).toContain(PROMPTS[0]);
    expect(resumed.match(/Never edit db\/schema\.sql/g)).toHaveLength(1);
    expect(resumed.match(/make ship-blue/g)).toHaveLength(1);
  });

  test('the ledger measures against what the client would have sent, and charges each fetch-back', () => {
    const rows = ledgerRows(join(run.home, '.spillway'));
    const spills = rows.filter(({ op }) => op === 'spill');
    expect(spills).toHaveLength(4);
    expect(spills[1].baseline / estimateTokens(run.seen.unshortened)).toBeCloseTo(1, 1);
    expect(rows.filter(({ op }) => op === 'fetch-back')).toHaveLength(4);
  });

  test('doctor sees that the hooks ran, and no reply is left behind', () => {
    expect(run.doctor.ok).toBe(true);
    expect(run.doctor.findings).toContainEqual(expect.objectContaining({ level: 'ok', topic: 'gemini hooks' }));
    expect(readdirSync(join(run.home, '.gemini/tmp/project/spillway')).join()).not.toContain('.ts');
  });
});

test('RTK on request keeps the other arguments; a hidden rule against read_file costs no result', async () => {
  const run = await playIsolated(PLAYER, {
    files: PROJECT,
    homeFiles: {
      'flag.toml': POLICY + rule('deny', 200, 'toolName = "read_file"'),
      '.spillway/config.json': { execRewriteUnchecked: true, execRewriteBackend: 'rtk' },
    },
    flags: ['--policy', '{{home}}/flag.toml'],
    rtk: true,
    commands: [INSTALL],
    prompts: ['Look around.'],
    steps: [shell('rewritten', 'ls -R', { dir_path: 'sub' }), shell('first', 'node suite.js 600 0')],
  });
  onTestFinished(run.remove);
  expect(run.seen.rewritten).toMatch(/filtered by rtk\)\n\.:\ninner\.txt/);
  expect(run.seen.first.match(/cart case/g)).toHaveLength(600);
});

test('a policy from a flag that denies only reads under ~/.gemini costs no result', async () => {
  const run = await playIsolated(PLAYER, {
    files: PROJECT,
    homeFiles: { 'flag.toml': POLICY + rule('deny', 200, `toolName = "read_file"\nargsPattern = '\\.gemini/'`) },
    flags: ['--policy', '{{home}}/flag.toml'],
    commands: [INSTALL],
    prompts: ['Look around.'],
    steps: [{ name: 'read', tool: 'read_file', input: { file_path: 'suite.js' } }, shell('log', 'node suite.js 600 0')],
  });
  onTestFinished(run.remove);
  expect(run.seen.read).toContain('process.argv');
  expect(run.seen.log.match(/cart case/g)).toHaveLength(600);
});
