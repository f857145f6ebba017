import { expect, test } from 'vitest';
import { reader } from '../../src/hosts/claude-code/transcript.ts';
import { liveConversation } from '../../src/sessions/thread.ts';
import { BOUNDARY, reply, sweptAgain, tool, user, writeTranscript } from '../compression/transcript.js';
import { sandbox } from '../support/sandbox.js';

const read = (rows, id = 'session') => liveConversation(reader.read(writeTranscript(sandbox(), id, rows)));
const texts = (rows, id) => read(rows, id).map((message) => message.text);

test.each([
  ['a meta row', user('Caveat', { isMeta: true })],
  ['a local command', user('<command-name>/model</command-name>\n<command-message>model</command-message>')],
  ['its output', user('<local-command-stdout>Set</local-command-stdout>')],
  ['a task notification', user('<task-notification>\ndone\n</task-notification>')],
  ['a row from another author', user('done', { origin: { kind: 'task-notification' } })],
  ['a reminder', user('<system-reminder>\nBe brief\n</system-reminder>')],
  ['an interruption', user([{ type: 'text', text: '[Request interrupted by user]' }])],
  ['hook context', { type: 'attachment', attachment: { type: 'hook_additional_context', content: ['x'] } }],
  ['a reply made up by the client', { type: 'assistant', message: { model: '<synthetic>', content: 'API Error' } }],
  ['null', null],
  ['a row with odd fields', { type: 'user', message: { content: [null, 3, { type: 'text', text: {} }] } }],
])('%s is no message', (_name, row) => {
  expect(read([row])).toEqual([]);
});

test('a user message holds what was typed, and only that', () => {
  expect(
    texts([
      user('<ide_opened_file>a.ts</ide_opened_file>\nFix it\n<system-reminder>x</system-reminder>'),
      user('Why is <system-reminder>this</system-reminder> shown?'),
      user(
        '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>a <b></command-args>',
      ),
      { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'And the docs' } },
    ]),
  ).toEqual(['Fix it', 'Why is <system-reminder>this</system-reminder> shown?', '/review a <b>', 'And the docs']);
});

test('the rows of one reply merge, though a result lies between them', () => {
  const call = (id) => reply([{ type: 'tool_use', id, name: 'Bash', input: {} }], 'one');
  const result = user([{ type: 'tool_result', tool_use_id: 'a', content: [{ type: 'image' }] }]);
  expect(read([reply('Looking', 'one'), call('a'), result, call('b')])).toMatchObject([
    { role: 'assistant', text: 'Looking', calls: [{ id: 'a' }, { id: 'b' }] },
    { role: 'user', results: [{ callId: 'a', isError: false, images: [{}] }] },
  ]);
});

test('rows written again after a compaction count once, and torn lines cost nothing else', () => {
  const kept = [user('Go'), ...tool('Bash', {})];
  const messages = read([kept, '{"type":"us', user('So far', { isCompactSummary: true }), kept, reply('Done')]);
  expect(messages.map(({ text }) => text)).toEqual(['Go', '', '', 'So far', 'Done']);
  expect(messages[3].isSummary).toBe(true);
});

test('rows that a sweep wrote again count once, and stand in where the first ones are out of reach', () => {
  const at = (second, row) => ({ ...row, timestamp: new Date(second * 1000).toISOString() });
  const said = () => [at(1, user('Go')), at(2, reply('Looking', 'one')), at(3, user('Go'))];
  const used = tool('Bash', { command: 'make' }, 'built');
  const again = () => [BOUNDARY, said(), sweptAgain(used)];
  expect(read([said(), used, again(), again()])).toEqual(read([said(), used]));
  expect(texts([said(), used])).toEqual(['Go', 'Looking', 'Go', '', '']);
  expect(read(again()).at(-2).calls).toMatchObject([{ input: { command: 'make' } }]);
});

test('sidechain rows belong to a subagent’s file alone', () => {
  const rows = [user('Search', { isSidechain: true })];
  expect(texts(rows)).toEqual([]);
  expect(texts(rows, 'agent-a1')).toEqual(['Search']);
});
