import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ledgerRows } from '../../support/ledger-rows.js';
import { installClient } from '../support/client.js';
import { MEMORIES, PROJECT, PROMPTS } from '../support/hooked-scene.js';
import { playIsolated } from '../support/isolate.js';
import { expectTranscriptsRead } from '../support/own-usage.js';
import { wordsIn } from '../support/project.js';

const MASKED = 'DB_PASSWORD=[masked#0a1b2c3d]';
const COPY = String.raw`<<More: read (\S+)\]>>`;
const shell = (name, command, more) => ({ name, tool: 'bash', input: { command, description: name, ...more } });
const view = (name, path, view_range) => ({ name, tool: 'view', input: { path, view_range } });
const create = (name, file) => ({ name, tool: 'create', input: { path: `{{project}}/${file}`, file_text: MASKED } });
/** Stops or restores our hook's program in mid-session. */
const hookScript = (name, action) => shell(name, `node script.js ${action} '{{root}}/plug in/dist/hook.cjs'`);
const SCRIPT = `const fs = require('fs'), [action, path] = process.argv.slice(2);
if (action === 'break') fs.renameSync(path, path + '.kept'), fs.writeFileSync(path, 'console.log("not JSON"); process.exit(2)');
else fs.renameSync(path + '.kept', path);`;

let run;
beforeAll(async () => {
  const log = Array.from({ length: 700 }, (_, at) => `10:00:00 GET /cart/${at + 1} 200\n`).join('');
  run = await playIsolated(new URL('player.js', import.meta.url), {
    modules: await installClient(new URL('.', import.meta.url)),
    files: { ...PROJECT, 'app.log': log, 'script.js': SCRIPT },
    flags: ['--allow-tool=shell(node)', '--allow-tool=write', '--deny-tool=shell(cat)', '--add-dir={{root}}/plug in'],
    commands: [['install', 'copilot'], ...MEMORIES],
    prompts: PROMPTS,
    steps: [
      shell('success', 'node suite.js 400 0'),
      view('fetched', COPY, [100, 350]),
      { name: 'grepped', tool: 'grep', input: { pattern: 'case 77 ', paths: COPY, output_mode: 'content' } },
      view('log', '{{project}}/app.log'),
      shell('started', 'node suite.js 3000 0', { mode: 'async', shellId: 'slow' }),
      { name: 'awaited', tool: 'read_bash', input: { shellId: 'slow', delay: 30 } },
      shell('failure', 'node suite.js 4000 7'),
      view('fetchedEnd', COPY, [3990, 3990]),
      { name: 'task', tool: 'task', input: { agent_type: 'explore', name: 'x', description: 'x', prompt: 'Look.' } },
      shell('ofSubagent', 'node suite.js 410 0'),
      view('fetchedBySubagent', COPY, [200, 200]),
      { text: 'It passes.' },
      shell('denied', 'cat secret.txt'),
      create('once', 'once.env'),
      create('first', 'meant.env'),
      create('repeat', 'meant.env'),
      hookScript('broken', 'break'),
      shell('whileBroken', 'node suite.js 400 0'),
      hookScript('mended', 'mend'),
      { text: 'It fails.' },
    ],
  });
});
afterAll(() => run?.remove());

const lastRequest = () => wordsIn(run.requests.findLast(({ main }) => main));

test('a success is shortened, and keeps its ending and status', () => {
  expect(run.seen.success).toMatch(/^\[spillway \w{8}: exit 0, \d+ of 401 lines/);
  expect(run.seen.success).toMatch(/400 passing\n<shellId: \w+ completed with exit code 0>$/);
  expect(run.seen.success.length).toBeLessThan(2000);
});

test('a file that the client sends whole stays whole', () => {
  expect(run.seen.log.match(/GET/g)).toHaveLength(700);
});

test('output of which the client would send only the start gets its true ending and status', () => {
  expect(run.seen.failure).toMatch(/^\[spillway \w{8}: exit 7, \d+ of 4001 lines/);
  expect(run.seen.failure).toMatch(/checksum mismatch in .* shard 41\n<shellId: \w+ completed with exit code 7>$/);
  expect(run.seen.awaited).toMatch(/^\[spillway [\s\S]*3000 passing\n<shellId: slow completed with exit code 0>$/);
});

test('hidden lines come back in one step with no prompt, and are charged', () => {
  const numbers = Array.from(run.seen.fetched.matchAll(/cart case (\d+) /g), ([, number]) => Number(number));
  expect(numbers).toEqual(Array.from({ length: 251 }, (_, at) => at + 100));
  expect(run.seen.grepped).toContain('cart case 77 ');
  expect(run.seen.fetchedEnd).toContain('cart case 3990 ');
  expect(run.seen.fetchedBySubagent).toContain('cart case 200 ');
  expect(ledgerRows(join(run.home, '.spillway')).filter(({ op }) => op === 'fetch-back')).toHaveLength(4);
});

test('a follow-up recalls stored lines, and each memory is there once after a resume', () => {
  expect(lastRequest()).toMatch(/\[spillway recall: .*session-state\S+ID\.json\][\s\S]*checksum mismatch/);
  expect(lastRequest().match(/Never edit db\/schema\.sql/g)).toHaveLength(1);
  expect(lastRequest().match(/make ship-blue/g)).toHaveLength(1);
});

test('a denied command stays denied, and a mask is written only when the call is repeated', () => {
  expect(run.seen.denied).toMatch(/denied/i);
  expect(run.seen.once).toContain('repeat this call unchanged');
  expect(existsSync(join(run.project, 'once.env'))).toBe(false);
  expect(readFileSync(join(run.project, 'meant.env'), 'utf8')).toBe(MASKED);
});

test('a hook that crashes denies nothing, and the result arrives whole', () => {
  expect(run.seen.whileBroken.match(/cart case/g)).toHaveLength(400);
});

test('its transcript gives its usage and confirms what was shortened, and doctor finds no problem', async () => {
  // A subagent's results are not read from the transcript.
  await expectTranscriptsRead('copilot', { ...run, unconfirmed: 1 });
  expect(JSON.stringify(run.doctor)).toContain('they last started');
  expect(JSON.stringify(run.doctor)).not.toContain('"problem"');
});
