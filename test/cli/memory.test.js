import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listMemories } from '../../src/memory/memories.ts';
import { saveMemory } from '../../src/memory/save-memory.ts';
import { sandbox } from '../support/sandbox.js';

const keysIn = (box) => listMemories(box.runtime()).map(({ key }) => key);

test('a memory is saved, read, moved to another namespace and deleted', async () => {
  const box = sandbox();
  await box.cli(['memory', 'save', 'api-base', '-t', 'api,urls', '-t', 'v2', '-p', 'critical'], {
    input: '\ufeffUse v2\r\n',
  });
  expect((await box.cli(['memory', 'get', 'api-base'])).stdout).toBe('Use v2\n');
  await box.cli(['memory', 'export', 'backup.json']);
  await box.cli(['memory', 'import', 'backup.json', '--namespace', 'team']);
  expect((await box.cli(['memory', 'delete', 'api-bse'])).stderr).toContain('Did you mean api-base?');
  await box.cli(['memory', 'delete', 'api-base']);
  expect(await box.cli(['memory', 'get', 'api-base'])).toMatchObject({ exitCode: 1, stdout: '' });
  const { stdout } = await box.cli(['memory', 'list', '--namespace', 'team', '--json']);
  expect(JSON.parse(stdout)).toMatchObject([{ key: 'api-base', tags: ['api', 'urls', 'v2'], priority: 'critical' }]);
});

test('piped text in another encoding is refused, not garbled', async () => {
  const box = sandbox();
  const { stderr } = await box.cli(['memory', 'save', 'menu'], { input: Buffer.from('café', 'latin1') });
  expect([stderr, keysIn(box)]).toEqual([expect.stringContaining('not UTF-8'), []]);
});

test('saves made at the same moment are all kept', async () => {
  const box = sandbox();
  const keys = Array.from({ length: 12 }, (_, at) => `key-${at}`);
  await Promise.all(keys.map((key) => box.spawnCli(['memory', 'save', key, 'x'])));
  expect(keysIn(box).sort()).toEqual(keys.sort());
});

test('clean takes the archived; --all asks on a terminal, and spares the user-wide', async () => {
  const box = sandbox();
  saveMemory(box.runtime(), { key: 'old', content: 'x', priority: 'archive' });
  saveMemory(box.runtime(), { key: 'kept', content: 'x', priority: 'critical' });
  saveMemory(box.runtime(), { key: 'mine', content: 'x', scope: 'user' });
  await box.cli(['memory', 'clean']);
  const asTerminal = box.write(join(box.root, 'terminal.cjs'), 'process.stdin.isTTY = true;');
  const wipe = (input) =>
    box.spawnCli(['memory', 'clean', '--all'], { input, env: { NODE_OPTIONS: `--require ${asTerminal}` } });
  expect((await wipe('\n')).stderr).toContain('Delete 1 memory for good?');
  expect(keysIn(box)).toEqual(['kept', 'mine']);
  await wipe('y\n');
  expect(keysIn(box)).toEqual(['mine']);
});

test('context prints the bundle alone, and its flags leave kinds out', async () => {
  const box = sandbox();
  saveMemory(box.runtime(), { key: 'payments', content: 'Use Stripe' });
  const { renderedText } = JSON.parse((await box.cli(['context', 'payment', 'integration', '--json'])).stdout);
  expect(renderedText).toContain('Use Stripe');
  expect((await box.cli(['context', 'payment integration', '--no-skills'])).stdout).toBe(`${renderedText}\n`);
  expect(await box.cli(['context', 'payment', '--no-memories'])).toMatchObject({ exitCode: 0, stdout: '' });
  expect((await box.cli(['context', 'payment', '--budget', '5'])).stderr).toContain('Raise --budget');
});
