import { expect, test } from 'vitest';
import { storedIds } from '../../src/artifacts/artifact-file.ts';
import { plainText } from '../../src/core/terminal-text.ts';
import { spill } from '../../src/pipeline/spill/spill.ts';
import { maskSecrets } from '../../src/rules/secrets.ts';
import { sandbox } from '../support/sandbox.js';
import { numberedLines, storeOutput } from '../support/stored-output.js';

const CAN = { rewrite: 'none', replace: true, maxContextChars: 10_000 };
const spilled = (box, result, settings) =>
  spill({ result, can: CAN, origin: { host: 'test', session: 'one', cwd: box.project } }, box.runtime(settings));
const asUtf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le').toString('utf8');

test.each([
  ['\x1b[38:5:196mERROR zebra\x1b[0m', 'ERROR zebra'],
  ['see \x1b]8;;file:///app(1).ts\x1b\\app.ts\x1b]8;;\x1b\\ now', 'see app.ts now'],
  ['\x1b]0;title\x07\x1b[2Jtab\there\r', 'tab\there\r'],
  ['\x1bc reset \x1b]52;c;unended', '␛c reset ␛]52;c;unended'],
  ['\x1b\x1b[0m[2J \x9b2J ab\b\x07', '␛[2J \\x9b2J ab␈␇'],
])('%j is printed as %j', (stored, printed) => {
  expect(plainText(stored)).toBe(printed);
});

test('no terminal code comes out of list, search or show, and --raw is exact', async () => {
  const box = sandbox();
  const text = 'zebra \x1b[2J\x1bc\x9b2J crossing\n';
  const { id } = storeOutput(box, text, { subject: "printf '\x1b]0;title\x07\x1b[2J'", summary: [text] });
  const commands = [['list'], ['search', 'zebra'], ['show', id], ['show', id, '--raw']];
  const outputs = await Promise.all(commands.map(async (args) => (await box.cli(args)).stdout));
  expect(outputs.pop()).toBe(text);
  for (const output of outputs) {
    expect(output).toContain(id);
    expect([...output].filter((char) => '\x1b\x07\x9b'.includes(char))).toEqual([]);
  }
});

test('UTF-16 output is left alone, and is masked where something else stores it', () => {
  const box = sandbox();
  const log = numberedLines(3000, (n) => (n === 9 ? 'DB_PASSWORD=hunter\r' : `INFO handled request ${n}\r`));
  const result = { tool: 'shell', toolName: 'Bash', subject: './serve' };
  expect(spilled(box, { ...result, text: asUtf16(log) })).toBeUndefined();
  expect(storedIds(box.home)).toEqual([]);
  expect(spilled(box, { ...result, text: log })).toBeDefined();
  expect(maskSecrets(asUtf16(log), box.runtime()).text.replaceAll('\0', '')).not.toContain('hunter');
});

test('a capped read is stored masked, in its text and in its key lines', () => {
  const box = sandbox();
  const text = numberedLines(900, (n) =>
    n % 450 === 1 ? 'const password = "canary-7";' : `export const a${n} = ${n};`,
  );
  const read = { tool: 'read', toolName: 'Read', subject: 'app.ts', text };
  expect(spilled(box, read, { autoLimitReadByDefault: true })).toMatchObject({ isPage: true, stored: { count: 2 } });
  expect(box.storedText()).not.toContain('canary-7');
});

test('a saved terminal code is printed only in JSON', async () => {
  const box = sandbox();
  await box.cli(['memory', 'save', 'colour', 'be \x1b[31mred\x1b]0;title\x07']);
  expect((await box.cli(['memory', 'get', 'colour'])).stdout).toBe('be red\n');
  expect(JSON.parse((await box.cli(['memory', 'get', 'colour', '--json'])).stdout).content).toContain('\x1b[31m');
});
