import { expect, test, vi } from 'vitest';
import { memorySaveWords, typedWords } from '../../../src/hosts/claude-code/mod/typed-words.ts';
import { recordInLedger } from '../../../src/store/ledger.ts';
import { sessionScript } from '../../analytics/savings/session-script.js';
import { idIn, noisyLog } from '../../support/claude-code.js';
import { fakeClient } from '../../support/fake-engine.js';
import { sandbox } from '../../support/sandbox.js';

const MINUTE = 60_000;
const LOG = noisyLog(400);

const send = (client, command, args) => client.fire('command.run', { command, args }, () => 'to the model');
const statusLine = (client, props) =>
  client.fire('ui.render', { component: 'StatusLine', props: { text: null, ...props } }, ({ props }) => props.text);

test('only a shortened result of the main thread gets a note, on one line with no terminal codes', async () => {
  const client = await fakeClient(sandbox());
  await client.shell('make', 'fine');
  await client.shell('make sub', LOG, { agent_id: 'a1', agent_type: 'Explore' });
  const id = idIn(await client.shell('make\n\x1b[2Jall', LOG));
  expect(client.logs).toEqual([`Shortened make all for the model. All of it: /spillway:show ${id}`]);
});

test('showActivity turns off the notes and the status line', async () => {
  const box = sandbox();
  await box.cli(['memory', 'save', 'deploy', 'Deploy with make ship']);
  box.env.SPILLWAY_SHOW_ACTIVITY = 'false';
  const client = await fakeClient(box);
  client.promptCache = { expiresAt: Date.now() + MINUTE, ttl: '5m' };
  await client.shell('make', LOG);
  expect((await client.classic('UserPromptSubmit', { prompt: 'How do I deploy?' })).additionalContext).toHaveLength(1);
  expect([client.logs, await statusLine(client)]).toEqual([[], null]);
});

test('a memory and a recall are told of in one line', async () => {
  const box = sandbox();
  await box.cli(['memory', 'save', 'migration', 'The migration needs a backup first']);
  const client = await fakeClient(box);
  const id = idIn(await client.shell('make', `${LOG}\nok - migration checksum is 7f3a\n${LOG}`));
  await client.classic('UserPromptSubmit', { prompt: 'What was the migration checksum in that output?' });
  expect(client.logs.slice(1)).toEqual([`Gave the model lines of stored output ${id}, memory migration.`]);
});

test('the status line counts from our own last renewal, joins the user’s line, and never asks the child', async () => {
  const box = sandbox();
  const transcript = box.write(`${box.root}/session.jsonl`, sessionScript().work(2).text());
  const client = await fakeClient(box, { transcript });
  const origin = { host: 'claude-code', session: await client.$.session.id(), transcript };
  recordInLedger({ ...box.runtime(), now: () => 0 }, origin, { op: 'recall', baseline: 0, returned: 9000 });
  client.promptCache = { expiresAt: (await client.$.clock.now()) - MINUTE, ttl: '5m' };
  expect(await statusLine(client)).toBe('spillway: cache cold');
  await client.classic('UserPromptSubmit', { prompt: 'Go' });
  await client.fire('turn.complete', { reason: 'answer' });
  await client.$.clock.advance(1.5 * MINUTE);
  const sent = vi.spyOn(client.$.process, 'send');
  expect(await statusLine(client, { text: 'main\n' })).toMatch(
    /^main\nspillway: lost \$0\.15 \(est.\) \| cache cold in 3m$/,
  );
  expect(await statusLine(client, { text: 'lost $2.00 (est.)' })).toBe('lost $2.00 (est.) | cache cold in 3m');
  expect(await statusLine(client, { isWorking: true })).not.toContain('cache');
  const { redraws } = client;
  await client.$.clock.advance(0.6 * MINUTE);
  expect([client.redraws - redraws, sent.mock.calls.length]).toEqual([1, 0]);
});

test.each([
  ['value', '{"maxInlineChars": "12k"}', 'maxInlineChars must be'],
  ['name', '{"maxInlineChar": 9000}', 'Did you mean "maxInlineChars"?'],
  ['value beside enabled: false', '{"enabled": false, "maxInlineChars": "12k"}', 'maxInlineChars must be'],
])('a wrong %s is told of once in a session', async (_kind, settings, told) => {
  const box = sandbox();
  box.write(`${box.project}/spillway.config.json`, settings);
  const client = await fakeClient(box);
  await client.classic('UserPromptSubmit', { prompt: 'Go' });
  await client.classic('UserPromptSubmit', { prompt: 'Go on' });
  expect(client.logs).toEqual([expect.stringContaining(told)]);
  const start = async (session_id) =>
    (await box.hook('claude-code', { hook_event_name: 'SessionStart', session_id, cwd: box.project })).stdout;
  expect(await start('session-one')).not.toContain('maxInlineChar');
  expect(JSON.parse(await start('another')).systemMessage).toContain(told);
});

test('show prints the last shortened result whole, as text that cannot leave its fence', async () => {
  const client = await fakeClient(sandbox());
  await client.shell('make', `${LOG}\n\`\`\`\`\n# title\rover\n`);
  const { text, isTextDisplayOnly } = await send(client, 'spillway:show', '');
  expect(text).toBe(`\n\`\`\`\`\`text\n${LOG}\n\`\`\`\`\n# title\nover\n\`\`\`\`\``);
  expect(isTextDisplayOnly).toBe(true);
});

test('/spillway off holds for one session, after a resume too, and keeps the way back and the write guard', async () => {
  const box = sandbox();
  const first = await fakeClient(box);
  const id = /\[spillway (\w+):/.exec(await first.shell('make', LOG))[1];
  expect((await send(first, 'spillway', 'off')).text).toContain('is off in this session');
  expect(await first.shell('make', LOG)).toBe(LOG);
  expect(await (await fakeClient(box, { session: 'session-two' })).shell('make', LOG)).not.toBe(LOG);
  const resumed = await fakeClient(box, { source: 'resume' });
  expect(await resumed.shell('make', LOG)).toBe(LOG);
  expect((await resumed.fetch({ id, lines: '7' })).result).toContain('ok 7');
  const write = { tool: 'Write', tool_use_id: 'toolu_3', content: `[spillway ${id}: …]` };
  expect((await resumed.fire('classic.PreToolUse', write)).deny).toContain('Not done');
  expect((await send(resumed, 'spillway', 'on')).text).toContain('is on');
  expect(await resumed.shell('make', LOG)).not.toBe(LOG);
});

test('in a client that is too old, the mod leaves everything to the command hooks', async () => {
  const client = await fakeClient(sandbox(), { version: '2.1.310' });
  expect(await client.shell('make', LOG)).toBe(LOG);
  expect(await send(client, 'spillway:show', '')).toBe('to the model');
  expect(await client.fire('classic.PreToolUse', { tool: 'Write', content: '[masked#0a1b2c3d]' })).toEqual({});
  expect([client.children, client.env]).toEqual([[], {}]);
});

test('/spillway runs no other program, and a skill still goes to the model', async () => {
  const client = await fakeClient(sandbox());
  expect((await send(client, 'spillway', 'run echo hi')).text).toContain('does not run "run"');
  expect((await send(client, 'spillway', 'settings set enabld false')).text).toContain('Did you mean "enabled"?');
  expect(await send(client, 'spillway:skill', 'run debug')).toBe('to the model');
});

test.each([
  [`--grep 'a b' "c d" x='e f' it's`, ['--grep', 'a b', 'c d', 'x=e f', "it's"]],
  ['$HOME C:\\logs\\* ""', ['$HOME', 'C:\\logs\\*', '']],
])('the words of %s', (typed, words) => expect(typedWords(typed)).toEqual(words));

test.each([
  [`save k it's  "so" --force -t a -p critical`, ['-t', 'a', '-p', 'critical', '--', 'k', `it's  "so" --force`]],
  ['save --user k -t a "one two"', ['--user', '-t', 'a', '--', 'k', 'one two']],
  ['save k run mkdir -p out first', ['--', 'k', 'run mkdir -p out first']],
  ['save "Use uv, not pip"', ['--', 'Use uv, not pip']],
])('the words of memory %s', (typed, words) => expect(memorySaveWords(typed)).toEqual(['save', ...words]));
