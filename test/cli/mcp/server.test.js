import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client as CurrentClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as CurrentTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { noteSessionEnded } from '../../../src/artifacts/session-life.ts';
import { recordInLedger } from '../../../src/store/ledger.ts';
import { PLUGIN } from '../../support/build-plugin.js';
import { sandbox } from '../../support/sandbox.js';
import { storeOutput } from '../../support/stored-output.js';

async function connect(box, ...flags) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [join(PLUGIN, 'dist/cli.cjs'), 'mcp', ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: box.env, cwd: box.project }));
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  };
  return { client, call };
}

test('savings and budget answer as the commands do, and see rows written while the server runs', async () => {
  const box = sandbox();
  const { client, call } = await connect(box);
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'savings')).toMatchObject({
    annotations: { readOnlyHint: true },
    inputSchema: { properties: { since: { description: expect.stringContaining('7d') } } },
  });
  recordInLedger(
    box.runtime(),
    { host: 'test', session: 'a', cwd: box.project },
    { op: 'spill', baseline: 900, returned: 100 },
  );
  expect(JSON.parse((await call('savings')).text).saved_tokens).toBe(800);
  expect(JSON.parse((await call('savings', { since: '2999-01-01T00:00:00Z' })).text).saved_tokens).toBe(0);
  expect(await call('savings', { since: 'lately' })).toEqual({
    isError: true,
    text: expect.stringContaining('not "lately"'),
  });
  expect(JSON.parse((await call('budget')).text)).toMatchObject({ used_pct: 0, limit_source: 'guess' });
});

test('search finds a line, show gives it back, and a replaced artifact is read anew', async () => {
  const box = sandbox({ SPILLWAY_SESSION: 'session-a' });
  storeOutput(box, 'compiling\nECONNREFUSED 127.0.0.1:5432\ndone\n', { id: 'abcd1234' });
  const { call } = await connect(box);
  expect((await call('search', { query: 'ECONNREFUSED' })).text).toMatch(/abcd1234.*2.*ECONNREFUSED 127/s);
  expect((await call('show', { id: 'abcd', lines: '2' })).text).toMatch(/\nECONNREFUSED 127.0.0.1:5432$/);
  expect((await call('show', { id: 'abcd1234', grep: 'DONE', ignoreCase: true })).text).toContain('3: done');
  storeOutput(box, 'something else entirely\n', { id: 'abcd1234' });
  expect((await call('show', { id: 'abcd1234' })).text).toContain('something else');
});

test('nothing outside the store is shown', async () => {
  const box = sandbox({ SPILLWAY_SESSION: 'session-a' });
  box.write(join(box.root, 'outside.txt'), 'private words');
  storeOutput({ ...box, home: box.root }, 'private words', { id: 'linked12' });
  storeOutput(box, 'public words', { id: 'abcd1234' });
  symlinkSync(join(box.root, 'artifacts/linked12.json'), join(box.home, 'artifacts/linked12.json'));
  const { call } = await connect(box);
  expect(await call('show', { id: '../../../outside.txt' })).toEqual({
    isError: true,
    text: expect.stringContaining('not an artifact id'),
  });
  expect(await call('show', { id: 'linked12' })).toEqual({ isError: true, text: expect.stringContaining('is a link') });
  expect((await call('search', { query: 'words' })).text).not.toContain('private');
});

test('a client that speaks only revision 2026-07-28 lists and calls the same tools', async () => {
  const box = sandbox();
  storeOutput(box, 'compiling\ndone\n', { id: 'abcd1234' });
  const client = new CurrentClient(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  const args = [join(PLUGIN, 'dist/cli.cjs'), 'mcp'];
  await client.connect(new CurrentTransport({ command: process.execPath, args, env: box.env, cwd: box.project }));
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  expect((await client.listTools()).tools).toEqual((await (await connect(box)).client.listTools()).tools);
  const { content } = await client.callTool({ name: 'show', arguments: { id: 'abcd1234', lines: '2' } });
  expect(content[0].text).toMatch(/\ndone$/);
  expect((await client.callTool({ name: 'memory_get', arguments: { key: 7 } })).isError).toBe(true);
});

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])(
  'revision %s is still spoken',
  async (protocolVersion) => {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`;
    expect(JSON.parse((await sandbox().cli(['mcp'], { input })).stdout).result).toMatchObject({ protocolVersion });
  },
);

test('the server answers what it was sent, and ends when its input closes', async () => {
  const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'savings', arguments: {} } };
  const { stdout, exitCode } = await sandbox().cli(['mcp'], { input: `not json\n${JSON.stringify(request)}\n` });
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout).result.content[0].text).toContain('"saved_tokens":0');
});

test('the server searches only the session that its host names, until that ends, unless the user widens it', async () => {
  const box = sandbox();
  const places = [{ session: 'session-a' }, { session: 'neighbour' }, { session: 'stranger', project: 'elsewhere' }];
  const id = places.map((place) => storeOutput(box, `payroll of ${place.session}`, place).id).join();
  const reached = async ({ call }) => {
    const answers = [await call('search', { query: 'payroll' }), await call('show', { id })];
    return answers.map(({ text }) => (text.match(/(?<=payroll of )[\w-]+/g) ?? []).sort().join());
  };
  expect(await reached(await connect(box))).toEqual(['', 'neighbour,session-a']);
  expect(await reached(await connect(box, '--everywhere'))).toEqual(Array(2).fill('neighbour,session-a,stranger'));
  box.env.CLAUDE_CODE_SESSION_ID = 'session-a';
  const named = await connect(box);
  expect(await reached(named)).toEqual(['session-a', 'session-a']);
  noteSessionEnded(box.home, { session: 'session-a' });
  expect(await reached(named)).toEqual(['', '']);
});
