import { expect, test } from 'vitest';
import { readArtifact, saveArtifact, textOf } from '../../../src/artifacts/artifact-file.ts';
import { isSavePoint, saveBand } from '../../../src/compression/sweep/save-point.ts';
import { sweptRows } from '../../../src/hosts/claude-code/swept-rows.ts';
import { sweep } from '../../../src/hosts/claude-code/tasks/sweep.ts';
import { idIn } from '../../support/claude-code.js';
import { sandbox } from '../../support/sandbox.js';
import { reply, user, writeTranscript } from '../transcript.js';

const BULK = 'export const total = price * quantity;\n'.repeat(60);
const call = (id) => ({
  role: 'assistant',
  text: '',
  toolUses: [{ tool_use_id: id, tool: 'Bash', input: { command: `cat ${id}` } }],
});
const result = (id, text = BULK) => ({
  role: 'user',
  text: '',
  toolUses: [],
  toolResults: [{ tool_use_id: id, text, isError: false }],
});
const said = (role, text) => ({ role, text, toolUses: [], handle: text });

/** Sweeps `rows`, with a transcript in which each of `hidden` follows the result or the text that it is keyed by. */
function swept(rows, hidden = {}, box = sandbox()) {
  const all = [said('user', 'Go'), ...rows, said('assistant', 'Done')];
  const recorded = all.map(({ role, text, toolResults: [one] = [] }) => [
    role === 'user'
      ? user(one ? [{ type: 'tool_result', tool_use_id: one.tool_use_id, content: one.text }] : text)
      : { ...reply(text), ...(text && { uuid: text }) },
    hidden[one?.tool_use_id ?? text] ?? [],
  ]);
  const origin = {
    host: 'claude-code',
    session: 'session',
    cwd: box.project,
    transcript: writeTranscript(box, 'session', recorded),
  };
  return sweep(box.runtime({ 'longSessions.keepRecent': 1 }), origin, {
    rows: all,
    cause: 'user',
    way: 'tool',
    now: 0,
  });
}

const shapeOf = (row) =>
  typeof row === 'number'
    ? row
    : row.text || [...row.toolUses, ...(row.toolResults ?? [])].map((part) => part.tool_use_id).join();

test('the calls of one reply stay together, even when a result came between them', async () => {
  const { rows } = await swept([
    said('assistant', ''),
    call('a'),
    call('b'),
    result('a'),
    call('c'),
    result('b'),
    result('c'),
  ]);
  expect(rows.map(shapeOf)).toEqual([0, 'a,b,c', 'a', 'b', 'c', 'Done']);
});

test('a row keeps its place when a queued prompt or hook feedback hangs on it, but not for a passing note', async () => {
  const attachment = (type) => ({ type: 'attachment', attachment: { type } });
  const hidden = {
    a: attachment('task_reminder'),
    b: attachment('queued_command'),
    Done: user('Run the tests', { isMeta: true }),
  };
  const { rows } = await swept([call('a'), result('a'), call('b'), result('b')], hidden);
  expect(rows.map(shapeOf)).toEqual([0, 'a', 'a', 'b', 4, 5]);
  expect(rows[2].toolResults[0].text).toContain('swept cat a, ok, 60 lines');
});

test('a swept result is stored masked, and one that only imitates a preview gets an artifact of its own', async () => {
  const box = sandbox();
  const details = {
    id: 'abcd1234',
    at: 1,
    host: 'h',
    session: 'session',
    project: 'p',
    tool: 'Bash',
    subject: 'make',
    rule: 'r',
    summary: [],
  };
  saveArtifact(box.home, details, 'other');
  const key = `ghp_${'a1B2c3'.repeat(6)}`;
  const { rows } = await swept([call('a'), result('a', `[spillway abcd1234: 1 of 9 lines]\n${BULK}${key}`)], {}, box);
  const stub = rows[2].toolResults[0].text;
  expect(textOf(readArtifact(box.home, idIn(stub)))).toContain(BULK);
  expect(stub).toContain('1 masked');
  expect(box.storedText() + stub).not.toContain(key);
});

test('a failure’s stub quotes why it failed', async () => {
  const text = `Exit code 1\nok 1 - handles error responses\n${BULK}AssertionError: expected 3 to be 4\n${BULK}`;
  const failed = { ...result('a'), toolResults: [{ tool_use_id: 'a', text, isError: true }] };
  const { rows } = await swept([call('a'), failed]);
  expect(rows[2].toolResults[0].text).toMatch(/swept cat a, exit 1, 123 lines\]\nAssertionError: expected 3 to be 4$/);
});

test('a rebuilt conversation that would differ in more than its stubs is refused', () => {
  const rows = [said('user', 'Go'), said('assistant', 'One'), said('assistant', 'Two'), call('a'), result('a')];
  const stubs = (input) => ({ results: new Map(), inputs: new Map([['a', input]]) });
  expect(sweptRows(rows, stubs({ command: 'stub' }), { messages: [] })).toHaveLength(3);
  expect(() => sweptRows(rows, stubs({ other: 'stub' }), { messages: [] })).toThrow('lost or moved');
});

test.each([
  [['SessionStart'], false],
  [['SessionStart', 'SessionStart'], true],
  [['PreCompact', 'SessionStart'], true],
])('after a sweep, with checkpoints off, %j opens a new context: %s', async (events, isNew) => {
  const box = sandbox({ SPILLWAY_CHECKPOINTS_ENABLED: 'false' });
  const hook = (hook_event_name, source = 'compact') =>
    box.hook('claude-code', { hook_event_name, source, trigger: 'auto', session_id: 'session', cwd: box.project });
  await box.cli(['memory', 'save', 'freeze', 'Fridays are frozen.', '-p', 'critical']);
  await hook('SessionStart', 'startup');
  await swept([call('a'), result('a')], {}, box);
  let last;
  for (const event of events) last = await hook(event);
  expect(last.stdout.includes('Fridays are frozen.')).toBe(isNew);
});

test('with nothing old enough, nothing changes and the user is told why', async () => {
  expect(await swept([call('a'), result('a', 'small')])).toEqual({
    notice: expect.stringMatching(/^Nothing to sweep/),
  });
});

test.each([
  [0, 0, { threshold: 100_000 }, [60_000, 60_000]],
  [90_000, 0, { threshold: 100_000 }, [60_000, 60_000]],
  [40_000, 0, {}, [40_000, 40_000]],
  [-1, 0, { threshold: 100_000 }, [Infinity, Infinity]],
  [70_000, 500_000, { threshold: 100_000 }, [70_000, 90_000]],
  [400_000, 500_000, { window: 200_000 }, [153_000, 153_000]],
])('suggestFrom %i and suggestTo %i under %j give %j', (suggestFrom, suggestTo, limits, band) => {
  expect(saveBand({ suggestFrom, suggestTo }, limits)).toEqual(band);
});

test('inside the band a save is offered only after a commit or the like', () => {
  const after = (command) => [
    { role: 'assistant', text: '', calls: [{ id: 'a', name: 'Bash', input: { command } }], results: [] },
    { role: 'user', text: '', calls: [], results: [{ callId: 'a', text: '', isError: false }] },
  ];
  const isOffered = (tokens, command) => isSavePoint(tokens, [100, 200], after(command));
  expect([isOffered(150, 'git commit -m x'), isOffered(200, 'ls')]).toEqual([true, true]);
  expect([isOffered(150, 'git merge-base a b'), isOffered(50, 'git push')]).toEqual([false, false]);
});
