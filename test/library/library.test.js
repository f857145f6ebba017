import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { workSession, writeTranscript } from '../compression/transcript.js';
import { PLUGIN } from '../support/build-plugin.js';
import { sandbox } from '../support/sandbox.js';

const library = await import(pathToFileURL(join(PLUGIN, 'dist/library.mjs')).href);
const open = (box, options) => library.openSpillway({ cwd: box.project, env: box.env, ...options });

const KEY = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const LOG = `${Array.from({ length: 900 }, (_, at) => `ok ${at} - cart adds item ${at}`).join('\n')}\nError: ledger is out of balance\n`;
const TALK = {
  id: 'talk',
  messages: [
    { role: 'user', text: `Move the queue to Postgres with ${KEY}` },
    { role: 'assistant', text: 'The workers poll a table for their next job. '.repeat(100) },
  ],
};

test('the public names are these and no others', () => {
  const spillway = open(sandbox());
  expect(Object.keys(library)).toEqual(['openSpillway']);
  expect(Object.keys(spillway)).toEqual(['warnings', 'reduce', 'fetch', 'artifacts', 'memory', 'context', 'compress']);
  expect(Object.keys(spillway.artifacts)).toEqual(['list', 'read', 'search']);
  expect(Object.keys(spillway.memory)).toEqual(['save', 'get', 'list', 'delete']);
});

test('what reduce hides can be listed, read and searched', async () => {
  const spillway = open(sandbox());
  expect(spillway.reduce('small\n')).toEqual({ text: 'small\n' });
  const { text, artifact: id } = spillway.reduce(LOG, { command: 'npm test', exitCode: 1 });
  expect(text).toContain('Error: ledger is out of balance');
  expect(text.length).toBeLessThan(LOG.length / 2);
  expect(spillway.artifacts.list()).toEqual([
    { id, at: expect.any(Number), session: expect.any(String), subject: 'npm test', exitCode: 1, lineCount: 901 },
  ]);
  expect(spillway.artifacts.read(id)).toBe(LOG);
  expect(spillway.artifacts.read(id, { lines: '2-2' })).toBe('ok 1 - cart adds item 1\n');
  expect(await spillway.artifacts.search('balance')).toEqual({
    hits: [{ id, line: 901, text: 'Error: ledger is out of balance' }],
    complete: true,
  });
});

test('a call gives the same preview whenever it is reduced, and is stored once', () => {
  const box = sandbox();
  const reduce = (log, callId) => open(box, { fetchTool: 'more' }).reduce(log, { command: 'npm test', callId });
  const first = reduce(LOG, 'call_1');
  const stored = box.storedText();
  expect(first.text).toMatch(/^\[spillway \w{8}: .*More: more\]/);
  expect([reduce(LOG, 'call_1'), box.storedText()]).toEqual([first, stored]);
  const others = [reduce(LOG, 'call_2'), reduce(`${LOG}again\n`, 'call_1'), reduce(LOG), reduce(LOG)];
  expect(new Set([first, ...others].map(({ artifact }) => artifact)).size).toBe(5);
  rmSync(join(box.home, 'artifacts'), { recursive: true });
  expect(reduce(LOG, 'call_1')).toEqual(first);
  expect(open(box).artifacts.read(first.artifact)).toBe(LOG);
});

test('the fetch tool reaches its own conversation’s outputs alone', async () => {
  const box = sandbox();
  const [mine, theirs] = ['a', 'b'].map((session) => open(box, { session }));
  const { artifact: id } = mine.reduce(LOG, { command: 'npm test', callId: 'call_1' });
  expect(await mine.fetch.run({ id, lines: '2' })).toMatch(/\nok 1 - cart adds item 1$/);
  await expect(theirs.fetch.run({ id })).rejects.toThrow('another session');
  expect(await open(box).fetch.run({ query: 'balance' })).not.toContain(id);
  const own = theirs.reduce(LOG, { command: 'npm test', callId: 'call_1' });
  expect(await theirs.fetch.run({ id: own.artifact, lines: '2' })).toContain('item 1');
});

test('an output that cannot be stored comes back whole, with the reason', () => {
  const box = sandbox();
  box.write(join(box.home, 'artifacts'), 'a file where the folder should be');
  expect(open(box).reduce(LOG)).toEqual({ text: LOG, warning: expect.stringContaining('could not be stored') });
});

test('a saved memory reaches the context of its own namespace alone', () => {
  const box = sandbox();
  const { memory, context } = open(box);
  const saved = memory.save('payments', 'Payments go through Stripe.', { tags: ['billing'] });
  expect(Object.keys(saved).sort()).toEqual('content createdAt key priority scope tags updatedAt'.split(' '));
  expect([memory.get('payments'), ...memory.list({ query: 'stripe' })]).toEqual([saved, saved]);
  expect(context('payments')).toEqual({
    renderedText: expect.stringContaining(saved.content),
    tokens: expect.any(Number),
    items: [{ id: 'memory:payments', kind: 'memory', score: expect.any(Number), text: saved.content }],
  });
  expect(open(box, { namespace: 'other' }).context('payments').renderedText).toBe('');
  expect([memory.delete('payments'), memory.delete('payments')]).toEqual([true, false]);
});

test('a transcript’s summary is stored for the context', async () => {
  const box = sandbox();
  const spillway = open(box);
  const summary = await spillway.compress(writeTranscript(box, 'work', workSession()), { ratio: 0.05 });
  expect(Object.keys(summary)).toEqual(['id', 'text', 'tokens', 'originalTokens']);
  expect(spillway.context('refunds').items).toMatchObject([{ id: 'summary:work' }]);
});

test('a summariser is shown no secret, and what it writes is masked and labelled', async () => {
  const box = sandbox();
  let request;
  const summariser = async (given) => {
    request = JSON.stringify(given);
    return `The queue moves. ${KEY}`;
  };
  const { text } = await open(box).compress(TALK, { summariser });
  expect(request).toContain('Move the queue');
  expect(text).toMatch(/^\[COMPRESSED SUMMARY.*\nThe queue moves\./);
  expect(request + text + box.storedText()).not.toContain(KEY);
});

test.each([
  [TALK, { summariser: ({ messages }) => JSON.stringify(messages) }, 'is not smaller'],
  [TALK, { summariser: () => undefined }, 'must return text'],
  [TALK, { ratio: 20 }, 'ratio must be a number from 0.01 to 0.9'],
  [{ id: 'talk', messages: [{ role: 'user', content: 'Hello' }] }, {}, 'messages.0.text does not fit'],
])('refusal %# names its cause', async (session, options, cause) => {
  const refusal = { name: 'UserError', message: expect.stringContaining(cause) };
  await expect(open(sandbox()).compress(session, options)).rejects.toMatchObject(refusal);
});

test('a strict TypeScript program can use the installed package, with no other types', async () => {
  const box = sandbox();
  const installed = join(box.project, 'node_modules/spillway');
  cpSync(PLUGIN, join(installed, 'hooks'), { recursive: true });
  cpSync(join(ROOT, 'package.json'), join(installed, 'package.json'));
  box.write(
    join(box.project, 'use.mts'),
    `import { openSpillway, type Reduced } from 'spillway';
    const reduced: Reduced = openSpillway().reduce('small');
    // @ts-expect-error
    const misuse = () => openSpillway().memory.save('key', 'text', { priority: 'urgent' });
    console.log(reduced.text);`,
  );
  await execa(join(ROOT, 'node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'use.mts'], {
    cwd: box.project,
  });
  const options = { cwd: box.project, env: box.env, extendEnv: false };
  expect((await execa(process.execPath, ['use.mjs'], options)).stdout).toBe('small');
});
