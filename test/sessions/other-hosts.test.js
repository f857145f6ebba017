import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openReplay } from '../../src/analytics/replay/replay.ts';
import { summariseSavings } from '../../src/analytics/savings/summary.ts';
import { usageHistory } from '../../src/analytics/usage/history.ts';
import { skippedNotes } from '../../src/analytics/usage/notes.ts';
import { totalsOf } from '../../src/analytics/usage/totals.ts';
import { loadPrices } from '../../src/cost/prices.ts';
import { HOSTS } from '../../src/entry/tables/hosts.ts';
import { keepUsage } from '../../src/hosts/opencode/keep-usage.ts';
import { liveConversation, toThread } from '../../src/sessions/thread.ts';
import { recordInLedger } from '../../src/store/ledger.ts';
import { jsonLines, jsonOf, reply, writeTranscript } from '../analytics/usage/transcripts.js';
import { sandbox } from '../support/sandbox.js';

// What each client wrote when every reply reported 1,000 prompt tokens (700 cached) and 50 of output (20 reasoning).
const sample = (name) =>
  readFileSync(new URL(`../fixtures/transcripts/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function opencodeExport() {
  const rows = (wanted) => sample('opencode.rows').filter(({ table }) => table === wanted);
  const messages = rows('message').map(({ id, session_id, data }) => ({
    info: { ...data, id, sessionID: session_id },
    parts: rows('part').flatMap((part) => (part.message_id === id ? [part.data] : [])),
  }));
  return { info: rows('session')[0], messages };
}

const SESSIONS = {
  codex: { file: '.codex/sessions/2026/12/26/rollout-1.jsonl', rows: () => sample('codex.rollout'), requests: 2 },
  gemini: { file: '.gemini/tmp/project/chats/session-1.jsonl', rows: () => sample('gemini.session'), requests: 3 },
  opencode: { file: '.local/share/opencode/ses_1.json', rows: () => [opencodeExport()], requests: 4 },
  openclaw: {
    file: '.openclaw/agents/main/sessions/s1.jsonl.deleted.2026-12-26T09-00-00.000Z',
    rows: () => sample('openclaw.rows').map((row) => row.event_json),
    requests: 4,
  },
  pi: { file: '.pi/agent/sessions/--project--/1.jsonl', rows: () => sample('pi.session'), requests: 2 },
  copilot: { file: '.copilot/session-state/1/events.jsonl', rows: () => sample('copilot.events'), requests: 2 },
};

async function open(host, rows = SESSIONS[host].rows(), box = sandbox()) {
  const { reader } = await HOSTS[host].transcript();
  const path = join(box.env.HOME, SESSIONS[host].file);
  if (rows.length > 0) box.write(path, jsonLines(rows));
  const history = () => usageHistory({ ...box.runtime(), reader });
  const totals = () => totalsOf(history().requests, loadPrices(box.home));
  const said = () => liveConversation(reader.read(path)).flatMap(({ text }) => text || []);
  return { box, reader, path, history, totals, said };
}

describe.each(Object.entries(SESSIONS))('%s', (host, { requests, rows }) => {
  test('its tokens are counted once each, whichever way it reports the cache and reasoning', async () => {
    const { totals } = await open(host);
    const isApart = host === 'gemini' || host === 'opencode';
    for (const counted of [totals(), totals()])
      expect(counted).toMatchObject({
        inputTokens: 300 * requests,
        cacheReadTokens: 700 * requests,
        outputTokens: (isApart ? 30 : 50) * requests,
        totalTokens: 1050 * requests,
      });
  });

  test('each request carries the prompt or the result that came before it', async () => {
    const { reader, path } = await open(host);
    const [first, second] = toThread(reader.read(path)).requests;
    expect(first.sent.map(({ text }) => text.replaceAll('"', ''))).toEqual(['Run the checks.']);
    expect(first.reply.calls).toMatchObject([{ kind: 'shell', command: expect.stringMatching(/^echo /) }]);
    const [{ id, command }] = first.reply.calls;
    expect(second.sent).toMatchObject([{ results: [{ callId: id, isError: command.endsWith('exit 3') }] }]);
  });

  test('a byte-order mark and CRLF change nothing, and a torn file is counted as damaged', async () => {
    const { box, path, totals, history } = await open(host);
    box.write(path, `\ufeff${jsonLines(rows()).replaceAll('\n', '\r\n')}`);
    box.write(join(dirname(path), path.endsWith('.json') ? 'ses_2.json' : 'torn.jsonl'), '{"type":"se');
    expect(totals().totalTokens).toBe(1050 * requests);
    expect(history().damagedLines).toBe(1);
  });
});

describe('Codex', () => {
  const older = () => sample('codex.rollout').filter(({ type }) => type !== 'token_usage_record');
  const event = (payload, timestamp = '2026-12-26T09:00:00Z') => ({ timestamp, type: 'event_msg', payload });

  test('older versions’ running totals count when they move', async () => {
    const repeated = older().findLast(({ payload }) => payload.type === 'token_count');
    const { totals } = await open('codex', [...older(), repeated]);
    expect(totals()).toMatchObject({ totalTokens: 2100, totalCost: expect.closeTo(0.0067, 8) });
  });

  test.each([
    ['running totals', older, 'token_count', { info: { last_token_usage: { input_tokens: 7 } } }],
    [
      'records',
      () => sample('codex.rollout'),
      'token_usage_record',
      { thread_id: 'child', usage: { input_tokens: 7 } },
    ],
  ])('a subagent is not charged for its parent’s history, copied as %s', async (_name, parent, type, payload) => {
    const source = { subagent: { thread_spawn: { parent_thread_id: 'parent', agent_role: 'explorer' } } };
    const meta = { ...parent()[0], payload: { id: 'child', source } };
    const own = { ...event({ type, ...payload }), ...(payload.usage && { type }) };
    const { history } = await open('codex', [meta, ...parent(), own]);
    expect(history().requests).toMatchObject([{ input: 7, session: 'parent', agent: 'explorer', sidechain: true }]);
  });

  test('the priority tier costs more, and a turn that was rolled back is still paid for', async () => {
    const rows = sample('codex.rollout');
    rows.find(({ payload }) => payload.thread_settings).payload.thread_settings.service_tier = 'priority';
    const { totals, said } = await open('codex', [...rows, event({ type: 'thread_rolled_back', num_turns: 1 })]);
    expect(totals().totalCost).toBeCloseTo(0.0067 * 2.5, 8);
    expect(said()).toEqual([]);
  });

  test('a script of code mode is no shell call, as its output cannot be shortened', async () => {
    const { reader, path } = await open('codex', sample('codex-code-mode.rollout'));
    expect(reader.read(path).messages.flatMap(({ calls }) => calls)).toMatchObject([{ kind: 'other' }]);
  });
});

test('Gemini CLI’s older single document is read, and a rewind is still paid for', async () => {
  const rows = sample('gemini.session');
  const { box, path, totals, said } = await open('gemini', [...rows, { $rewindTo: rows.at(-2).id }]);
  expect(said()).toEqual(['Run the checks.']);
  const messages = [{ ...rows.at(-2), id: 'another' }];
  box.write(path.replace(/1\.jsonl$/, '2.json'), JSON.stringify({ sessionId: 'old', messages }, null, 2));
  expect(totals().totalTokens).toBe(4 * 1050);
});

test('pi’s abandoned branch is out of the conversation, and a fork’s copies count once', async () => {
  const rows = sample('pi.session');
  const again = { ...rows[4], id: 'again', message: { role: 'user', content: 'Lint instead.' } };
  const { box, path, totals, said } = await open('pi', [...rows, again]);
  expect(said()).toEqual(['Lint instead.']);
  box.write(path.replace(/1\.jsonl$/, '2.jsonl'), jsonLines([{ ...rows[0], id: 'fork' }, ...rows.slice(1)]));
  expect(totals()).toMatchObject({ totalTokens: 2100, totalCost: expect.closeTo(0.00248, 8) });
});

test.each([
  ['opencode', opencodeExport().info.id, (text) => text.replaceAll('msg_', 'msg_z')],
  ['pi', sample('pi.session')[0].id, (text) => text],
])('replay and stats count the history of a fork of %s once, as usage does', async (host, id, renamed) => {
  const { box, path, reader, history, totals } = await open(host);
  const fork = path.replace(/1(\.jsonl?)$/, '2$1');
  box.write(fork, renamed(readFileSync(path, 'utf8')).replaceAll(id, 'fork'));
  const { requests } = SESSIONS[host];
  expect(history().requests).toHaveLength(requests);
  const sources = [path, fork].map((each) => ({ reader, path: each }));
  expect(openReplay(box.runtime(), { sources }, {})).toMatchObject({ requests, sessions: 1 });
  for (const [name, transcript] of [
    [id, path],
    ['fork', fork],
  ])
    recordInLedger(
      box.runtime(),
      { host, session: name, transcript, cwd: box.project },
      { op: 'recall', baseline: 0, returned: 9 },
    );
  const { bill } = JSON.parse((await box.cli(['stats', '--verify', '--json'])).stdout);
  expect(bill.paid_usd).toBeCloseTo(totals().totalCost, 3);
});

test('older versions of Copilot CLI are counted from their totals at exit, once', async () => {
  const rows = sample('copilot.events').filter(({ type }) => type !== 'session.usage_record');
  const { totals } = await open('copilot', [...rows, { ...rows.at(-1), id: 'after-a-resume' }]);
  expect(totals()).toMatchObject({ inputTokens: 600, totalTokens: 2100 });
});

test('what the opencode plugin is handed is counted with no transcript, and once with one', async () => {
  const { box, totals } = await open('opencode', []);
  for (const { info } of opencodeExport().messages.slice(0, 3))
    keepUsage({ session: info.sessionID, cwd: box.project }, info)?.run(box.runtime());
  expect(totals().totalTokens).toBe(2 * 1050);
  await open('opencode', undefined, box);
  expect(totals().totalTokens).toBe(4 * 1050);
});

test.each([
  ['opencode', '.local/share/opencode/opencode.db', 'not a database '.repeat(20), /not a database|Node 22.13/],
  ['opencode', '.local/share/opencode/storage/message/ses_1/msg_1.json', '{}', /storage.message\): Only later/],
  ['openclaw', '.openclaw/agents/main/agent/openclaw-agent.sqlite', 'no '.repeat(99), /not a database|Node 22.13/],
  ['codex', '.codex/sessions/rollout-1.jsonl.zst', 'not packed', /rollout-1.jsonl.zst\): (Unknown frame|.*Node 22.15)/],
  ['codex', '.codex/sessions/rollout-1.jsonl', '{"kind":"of a later version"}\n', /rollout-1.jsonl\): It is in a form/],
])('a log of %s that cannot be read is named, with the cause: %s', async (host, file, content, note) => {
  const { box, history } = await open(host, []);
  box.write(join(box.env.HOME, file), content);
  for (const read of [history(), history()]) expect(skippedNotes(read)).toEqual([expect.stringMatching(note)]);
});

test('an opencode fork’s copies count once, towards the session that paid, though the plugin is handed them too', async () => {
  const { box, path, history } = await open('opencode');
  const fork = opencodeExport();
  for (const { info } of fork.messages) {
    Object.assign(info, { id: info.id.replace('msg_', 'msg_f'), sessionID: 'ses_0' });
    keepUsage({ session: 'ses_0', cwd: box.project }, info)?.run(box.runtime());
  }
  const { info } = fork.messages.at(-1);
  fork.messages.push({ parts: [], info: { ...info, id: 'msg_g', time: { created: info.time.created + 1 } } });
  box.write(path.replace('ses_1', 'ses_0'), JSON.stringify(fork));
  expect(history().requests.map(({ session }) => session === 'ses_0')).toEqual([false, false, false, false, true]);
});

test('what an extension of pi logs a second time counts once, and once where it is the only record', async () => {
  const { box, path, reader, totals } = await open('pi');
  const { message, timestamp } = sample('pi.session').findLast((row) => row.message?.usage);
  const rows = [4, 60_000].map((later) => ({ message, timestamp: new Date(Date.parse(timestamp) + later) }));
  box.write(join(dirname(path), 'subagent-artifacts/scout.jsonl'), jsonLines(rows));
  expect(totals().totalTokens).toBe(3 * 1050);
  const sources = reader.find([dirname(path)]).map((each) => ({ reader, path: each }));
  expect(openReplay(box.runtime(), { sources }, {}).requests).toBe(3);
});

test.each([
  ['fall', 0, 1, 3000],
  ['start again and pass the old ones', 3, 3, 5000],
  ['run on', 3, 5, 5000],
])('Copilot CLI’s totals that %s after a resume', async (_name, replies, count, inputTokens) => {
  const timestamp = '2026-12-26T09:00:00Z';
  const exit = (id, count) => {
    const modelMetrics = { m: { requests: { count }, usage: { inputTokens: count * 1000 } } };
    return { type: 'session.shutdown', id, timestamp, data: { modelMetrics } };
  };
  const said = Array(replies).fill({ type: 'assistant.message', timestamp, data: { content: 'ok' } });
  const { totals } = await open('copilot', [exit('a', 2), ...said, exit('b', count)]);
  expect(totals().inputTokens).toBe(inputTokens);
});

describe('Gemini CLI’s patches', () => {
  const timestamp = '2026-12-26T09:00:00Z';
  const response = (id, output) => ({ functionResponse: { id, response: { output } } });
  const toolCalls = ['a', 'b'].map((id) => ({ id, status: 'success', result: [response(id, 'long')] }));
  const user = (id) => ({ id, timestamp, type: 'user', content: id });
  const model = (id, more) => ({ id, timestamp, type: 'gemini', content: id, tokens: { input: 9 }, ...more });
  const rows = [user('ask'), model('call', { toolCalls }), user('more'), model('answer')];

  test('change a text and a result, and remove a turn that stays paid for', async () => {
    const result = [response('a', 'short a'), response('b', 'short b')];
    const content = [{ text: 'hm', thought: true }, { text: 'called' }];
    const updates = [{ id: 'call', content, toolCalls: [{ id: 'b', result }] }];
    const { reader, path, said, totals } = await open('gemini', [
      ...rows,
      { $patch: { updates, removeIds: ['more', 'answer'] } },
    ]);
    expect(said()).toEqual(['ask', 'called']);
    expect(reader.read(path).messages.flatMap(({ results }) => results.map(({ text }) => text))).toEqual([
      'long',
      'short b',
    ]);
    expect(totals().inputTokens).toBe(18);
  });

  test('that put a summary in place of the history open a new context', async () => {
    const compressed = [
      user('summary'),
      { ...user('copy'), content: 'more' },
      { $patch: { removeIds: rows.map(({ id }) => id) } },
      model('next'),
    ];
    const { reader, path, said } = await open('gemini', [...rows, ...compressed]);
    expect(toThread(reader.read(path)).requests.map(({ after }) => after)).toEqual([undefined, undefined, 'summary']);
    expect(said()).toEqual(['ask', 'call', 'more', 'answer', 'summary', 'next']);
  });
});

test('--host all adds the hosts up, and no flag means Claude Code alone', async () => {
  const box = sandbox();
  writeTranscript(box, [reply('a', { input: 5 })], '-home-dev-project/one');
  for (const host of ['codex', 'pi']) await open(host, undefined, box);
  expect((await jsonOf(box, ['usage', 'daily'])).totals.totalTokens).toBe(5);
  const all = await jsonOf(box, ['usage', 'project', '--host', 'all']);
  expect(all.projects).toMatchObject([{ projectPath: '-home-dev-project', totalTokens: 4205 }]);
  expect(all.hosts.map(({ host }) => host)).toEqual(['claude-code', 'codex', 'pi']);
  const why = await jsonOf(box, ['usage', 'why', '--host', 'all']);
  expect(why.causes.find(({ cause }) => cause === 'untraced').cost).toBe(0);
  expect(why.causes.reduce((sum, { cost }) => sum + cost, 0)).toBeCloseTo(all.totals.totalCost, 10);
});

test.each([
  ['codex', 'rollout-2026-12-26T08-40-26-01a2b182-25f2-77e2-9654-ee55eddc5825.jsonl'],
  ['gemini', 'session-2026-12-26T08-40-ef1c63e8.jsonl'],
  ['pi', '2026-12-26T08-47-00-540Z_01a2b188-29b3-7706-90a2-0ca0a8456e97.jsonl'],
])('%s tells whose session a transcript is without reading it all', async (host, name) => {
  const { box, reader } = await open(host, []);
  const path = box.write(join(box.root, name), jsonLines(SESSIONS[host].rows()));
  expect(reader.sessionAt(path)).toBe(toThread(reader.read(path)).requests[0].usage.session);
});

test('a saving is confirmed on a host whose hooks name neither the transcript nor the call', async () => {
  const rows = sample('copilot.events');
  rows.find(({ type }) => type === 'tool.execution_complete').data.result.content = '[spillway abcd1234: exit 3]';
  const { box, reader } = await open('copilot', rows);
  for (const artifact of ['abcd1234', 'never-sent'])
    recordInLedger(
      box.runtime(),
      { host: 'copilot', session: '1' },
      { op: 'spill', baseline: 5000, returned: 9, artifact },
    );
  const { bill } = summariseSavings(box.runtime(), { audit: { readers: [reader], maxBytes: 1e9 } });
  expect(bill).toMatchObject({ sessions: 1, confirmed: 1 });
  expect(bill.saved_usd).toBeGreaterThan(0);
});
