import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { setup as codex } from '../../src/hosts/codex/setup.ts';
import { setup as gemini } from '../../src/hosts/gemini/setup.ts';
import { sandbox } from '../support/sandbox.js';

const HOSTS = [
  { name: 'gemini', setup: gemini, path: '.gemini/settings.json', event: 'AfterTool', before: 'BeforeTool' },
  { name: 'codex', setup: codex, path: '.codex/hooks.json', event: 'PostToolUse', before: 'PreToolUse' },
];

describe.each(HOSTS)('the $name installer', ({ name, setup, path, event, before }) => {
  const theirs = { matcher: 'write_file', hooks: [{ type: 'command', command: 'their-hook' }] };
  const shared = { hooks: { [event]: [theirs] } };

  function user(text) {
    const box = sandbox();
    const file = join(box.env.HOME, path);
    if (text !== undefined) box.write(file, text);
    const context = { env: box.env, cwd: box.project, pluginRoot: join(box.root, "Zoë's plug in") };
    const details = (level) => setup.check(context).flatMap((found) => (found.level === level ? found.detail : []));
    return { box, file, context, read: () => readFileSync(file, 'utf8'), details };
  }

  test.each([
    ['one line', JSON.stringify(shared)],
    ['two spaces', `${JSON.stringify(shared, null, 2)}\n`],
    ['tabs and CRLF', JSON.stringify(shared, null, '\t').replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\uFEFF${JSON.stringify(shared, null, 2)}`],
    [
      'comments',
      `// mine\n{\n  "hooks": { /* é */\n    "${event}": [\n      ${JSON.stringify(theirs)} // theirs\n    ]\n  }\n}\n`,
    ],
    ['only comments', '// nothing yet'],
    ['an empty object', '{}\n'],
    ['an open empty object', '{\n}'],
    ['empty lists', `{ "hooks": { "${event}": [] } }`],
    ['open empty lists', `{\n  "hooks": {\n    "${event}": [\n    ]\n  }\n}\n`],
    ['no text', ''],
  ])('is harmless twice and undoes itself exactly, in a file with %s', (_form, text) => {
    const { context, file, read } = user(text);
    setup.install(context);
    const installed = read();
    expect(setup.isInstalled(context)).toBe(true);
    expect(installed).toEqual(expect.stringContaining(/\/\/ \w+/.exec(text)?.[0] ?? ''));
    setup.install(context);
    expect(read()).toBe(installed);
    setup.uninstall(context);
    expect(read()).toBe(text);
    expect(readdirSync(dirname(file))).toHaveLength(1);
  });

  test('leaves another tool’s hook in its place in the list', () => {
    const { context, read } = user(JSON.stringify(shared));
    setup.install(context);
    expect(parse(read()).hooks[event]).toEqual([theirs, expect.anything()]);
  });

  test('does not take another tool’s dist/hook.cjs for its own', () => {
    const text = JSON.stringify({ hooks: { [event]: [{ hooks: [{ command: 'node guard/dist/hook.cjs redact' }] }] } });
    const { context, read, details } = user(text);
    expect(setup.isInstalled(context)).toBe(false);
    setup.install(context);
    expect(details('limited').join()).toContain('hook.cjs redact');
    setup.uninstall(context);
    expect(read()).toBe(text);
  });

  test('keeps what the user changed after the install', () => {
    const { context, file, read } = user('{\n}');
    setup.install(context);
    const settings = parse(read());
    settings.hooks[event][0].hooks.push(theirs.hooks[0]);
    writeFileSync(file, JSON.stringify({ ...settings, theme: 'dark' }, null, 2));
    setup.uninstall(context);
    expect(parse(read())).toMatchObject({ theme: 'dark', hooks: { [event]: [{ hooks: theirs.hooks }] } });
    expect(read()).not.toContain('hook.cjs');
  });

  test('removes a folder that it made, and keeps one that it found', () => {
    const { box, context, file } = user();
    setup.install(context);
    setup.uninstall(context);
    expect(readdirSync(box.env.HOME)).toEqual([]);
    mkdirSync(dirname(file));
    setup.install(context);
    setup.uninstall(context);
    expect(readdirSync(dirname(file))).toEqual([]);
  });

  test('keeps a link that has taken the place of the folder that it made', () => {
    const { box, context, file } = user();
    setup.install(context);
    renameSync(dirname(file), join(box.root, 'dot files'));
    symlinkSync(join(box.root, 'dot files'), dirname(file));
    expect(setup.uninstall(context).join()).toContain('Removed');
    expect([lstatSync(dirname(file)).isSymbolicLink(), existsSync(file)]).toEqual([true, false]);
  });

  test('edits through a link', () => {
    const { box, context, file } = user();
    const target = box.write(join(box.root, 'dot files/settings.json'), JSON.stringify(shared));
    mkdirSync(dirname(file));
    symlinkSync(target, file);
    setup.install(context);
    expect(readFileSync(target, 'utf8')).toContain('hook.cjs');
    setup.uninstall(context);
    expect(lstatSync(file).isSymbolicLink()).toBe(true);
    expect(readFileSync(target, 'utf8')).toBe(JSON.stringify(shared));
  });

  test.each([
    ['{\n"a": 1,,\n}', /line 2/],
    ['{\n"a": 1,\n}', /comma/],
    ['{ "hooks": [] }', /hooks must be an object/],
    [`{ "hooks": { "${event}": {} } }`, /must be an array/],
  ])('refuses %j, naming the file and the cause', (text, cause) => {
    const { context, file, read } = user(text);
    expect(() => setup.install(context)).toThrow(cause);
    expect(() => setup.install(context)).toThrow(file);
    expect(read()).toBe(text);
  });

  test('says when the host itself cannot read the file', () => {
    const { context, details } = user('\uFEFF{}');
    expect(setup.install(context).join()).toContain('byte-order mark');
    expect(details('problem').join()).toContain('byte-order mark');
  });

  test('its command starts from a path with spaces, and is silent when the installation or node is gone', async () => {
    const { box, context, read } = user();
    setup.install(context);
    const { command } = parse(read()).hooks[event][0].hooks[0];
    const start = (env) => execa('/bin/sh', ['-c', command], { env, extendEnv: false, all: true });
    expect(await start(box.env)).toMatchObject({ exitCode: 0, all: '' });
    box.write(join(context.pluginRoot, 'dist/hook.cjs'), 'console.log(process.argv[2])');
    expect(await start(box.env)).toMatchObject({ all: name });
    expect(await start({ PATH: box.project })).toMatchObject({ exitCode: 0, all: '' });
  });

  test('doctor notices a moved installation, and installing again mends it', () => {
    const { box, context, details, read } = user();
    box.write(join(context.pluginRoot, 'dist/hook.cjs'), '');
    setup.install({ ...context, pluginRoot: '/old/hooks' });
    expect(details('problem').join()).toContain('/old/hooks/dist/hook.cjs, which is gone');
    setup.install(context);
    expect(details('problem')).toEqual([]);
    expect(read()).not.toContain('/old/');
  });

  test('an installation with no hook before calls, as 0.1.0 made, is told to install again', () => {
    const { box, context, details, read, file } = user();
    setup.install(context);
    box.write(file, read().replace(before, 'Notification'));
    expect(details('problem').join()).toContain(`lacks our ${before} hook`);
    setup.install(context);
    expect(details('problem').join()).not.toContain('lacks');
  });

  test('follows the variable that moves the host’s folder', () => {
    const { box, context, file } = user();
    Object.assign(box.env, { GEMINI_CLI_HOME: join(box.root, 'else'), CODEX_HOME: join(box.root, 'else/.codex') });
    setup.install(context);
    expect([existsSync(join(box.root, 'else', path)), existsSync(file)]).toEqual([true, false]);
    setup.uninstall(context);
    expect(existsSync(join(box.root, 'else'))).toBe(false);
  });

  test('doctor names a hook that sees the same results', () => {
    const { context, details } = user(
      JSON.stringify({ hooks: { [event]: [theirs, { hooks: [{ command: 'redact' }] }] } }),
    );
    setup.install(context);
    expect(details('limited').join()).toContain('`redact`');
    expect(details('limited').join()).not.toContain('their-hook');
  });
});
