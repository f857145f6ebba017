import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notePruned } from '../../src/artifacts/artifact-file.ts';
import { noteParent } from '../../src/artifacts/lineage.ts';
import { noteDenied } from '../../src/artifacts/reach.ts';
import { claudeCode, idIn, noisyLog, outputOf } from '../support/claude-code.js';
import { history, start } from '../support/opencode-session.js';
import { storeOutput } from '../support/stored-output.js';
import { exportStore, frozenSandbox } from './portable-store.js';

function transcript({ project }) {
  const usage = {
    input_tokens: 10,
    output_tokens: 200,
    cache_read_input_tokens: 20_000,
    cache_creation_input_tokens: 3000,
  };
  const reply = (id, content) => ({
    type: 'assistant',
    requestId: `req_${id}`,
    message: { id, model: 'claude-sonnet-4-5', content, usage },
  });
  const rows = [
    { type: 'user', message: { content: 'Fix the rounding of invoices. Never edit db/schema.sql.' } },
    reply('msg_1', [{ type: 'tool_use', id: 'toolu_0', name: 'Bash', input: { command: 'make check' } }]),
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'toolu_0', content: noisyLog(400) }] } },
    reply('msg_2', [{ type: 'text', text: 'Which way should it round?\n1. Half up\n2. Half to even' }]),
  ];
  const common = (at) => ({
    uuid: `row-${at}`,
    sessionId: 'session-one',
    cwd: project,
    version: '2.1.358',
    timestamp: `2026-12-01T11:0${at}:00.000Z`,
  });
  return rows.map((row, at) => `${JSON.stringify({ ...common(at), ...row })}\n`).join('');
}

const RULE =
  '{"version": 1, "about": "Deploys.", "patterns": {"noise": ["^waiting for"]}, "examples": {"noise": ["waiting for web-3"]}}';
const LONG_MESSAGE = `We decided to keep amounts in cents. ${'The rest of this message is filler that a summary leaves out. '.repeat(200)}`;

/** A short session that leaves one record of each kind that hooks write. Gives its artifact's id. */
async function playSession(box) {
  const host = claudeCode(box);
  const transcript_path = box.write(
    join(box.env.CLAUDE_CONFIG_DIR, 'projects/shop/session-one.jsonl'),
    transcript(box),
  );
  const send = (payload) => box.hook('claude-code', { ...payload, transcript_path });
  const id = idIn(outputOf(await send(host.bash('make check', noisyLog(400)))).updatedToolOutput.stdout);
  await send(host.bash(`spillway show ${id} --lines 1-2`, 'two lines'));
  await send(host.payload('PreCompact', { trigger: 'auto' }));
  await send(host.payload('SessionStart', { source: 'compact' }));
  await send(host.prompt('show the error'));
  await send({ hook_event_name: 7 });
  const rate_limits = { five_hour: { used_percentage: 40, resets_at: Date.UTC(2026, 11, 1, 14) / 1000 } };
  await box.cli(['statusline'], { input: JSON.stringify({ session_id: 'session-one', transcript_path, rate_limits }) });
  return id;
}

// KEEP_STORE=test/fixtures/stores/VERSION keeps what this writes, for store.test.js to open in every later release.
test('every report answers --json, in a home that holds each kind of record', async () => {
  const box = frozenSandbox();
  box.write(join(box.home, 'config.json'), '{"version": 1, "recallLimit": 2}');
  box.write(join(box.home, 'rules/output/mine.json'), RULE);
  box.write(join(box.project, '.spillway/rules/output/deploy.json'), RULE);
  const id = await playSession(box);
  notePruned(box.home, ['gone0000'], Date.UTC(2026, 11, 1));
  const denied = storeOutput(box, 'payroll 7741', {
    session: 'session-one',
    subject: 'cd private\ncat a.csv',
    at: Date.UTC(2026, 11, 1),
  });
  noteParent(box.home, 'session-fork', 'session-one');
  noteDenied(box.home, 'session-fork', { denied: [denied.id], allowed: [] });
  const runs = [
    ['memory save', 'rounding', 'Invoices round half up.', '-t', 'billing', '-p', 'critical'],
    ['memory save', 'editor', 'Uses tabs.', '--user'],
    ['memory save', 'shared', 'Deploys are on Tuesdays.', '--namespace', 'team'],
    ['skill add', 'greet', '--template', 'Hello {{name}}', '-d', 'Greets'],
    ['session append', 'notes', '-r', 'user', '-m', LONG_MESSAGE],
    ['compress session', 'notes', '--keep', '0'],
    ['log', '-c', 'code', '-s', 'bug_fix', '-t', '9000'],
    ['scan', '--all'],
    ['calibrate', '-p', '40'],
    ...['rules trust', 'rules list', 'rules check', 'list', 'prune', 'doctor', 'init', 'budget', 'replay'].map(
      (name) => [name],
    ),
    ...['stats', 'stats recent', 'stats report', 'usage daily', 'usage session', 'usage blocks', 'usage why'].map(
      (name) => [name],
    ),
    ...[
      'memory list',
      'skill list',
      'session list',
      'compress list',
      'checkpoint list',
      'checkpoint show',
      'checkpoint check',
    ].map((name) => [name]),
    ...['weekly', 'monthly', 'project', 'branch', 'subagent'].map((period) => [`usage ${period}`]),
    ['usage daily', '--host', 'all'],
    ['stats', '--by', 'rule'],
    ['replay', '--mode', 'auto'],
    ['show', id, '--lines', '1-2'],
    ['search', 'ledger drifted'],
    ['rewrite', 'git log'],
    ['count', join(box.home, 'config.json')],
    ['report', '--out', join(box.root, 'report.html')],
    ['estimate', '-c', 'code', '-s', 'bug_fix'],
    ['plan', '-b', '100000'],
    ['context', 'how do invoices round'],
    ['memory get', 'rounding'],
    ['memory export', join(box.home, 'export.json')],
    ['usage export', join(box.home, 'team.json'), '--name', 'Reader'],
    ['memory import', join(box.home, 'export.json')],
    ['skill run', 'greet', 'name=you'],
    ['compress show', 'notes'],
  ];
  const lastRuns = [
    ['advise'],
    ['settings set', 'recallLimit', '3'],
    ['settings unset', 'recallLimit'],
    ['memory delete', 'rounding'],
    ['memory clean', '--yes'],
    ['skill delete', 'greet'],
    ['compress delete', 'notes'],
    ['install', 'claude-code'],
    ['uninstall'],
  ];
  const check = async ([name, ...args]) => {
    const { stdout, stderr } = await box.cli([...name.split(' '), '--json', ...args]);
    expect(stdout, `${name}: ${stderr}`).toMatch(/^[[{]/);
    expect(JSON.parse(stdout)).toBeTypeOf('object');
  };
  for (const run of runs) await check(run);
  await (await start({ ...box, env: { ...box.env, SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '2' } })).send(history());
  if (process.env.KEEP_STORE) exportStore(box, process.env.KEEP_STORE);
  for (const run of lastRuns) await check(run);
});
