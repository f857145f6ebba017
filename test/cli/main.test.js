import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { GROUPS } from '../../src/cli/command.ts';
import { makeCli } from '../../src/entry/tables/commands.ts';
import { isOnPath } from '../../src/hosts/kit/installation.ts';
import { sandbox } from '../support/sandbox.js';

test('every command is in a group of the help, with a description and an example', async () => {
  const groups = Object.keys(GROUPS);
  const lacking = (await makeCli())
    .definitions()
    .filter(
      ({ category, description, examples }) => !groups.includes(category?.trim()) || !description || !examples?.length,
    );
  expect(lacking.map(({ path }) => path)).toEqual([]);
});

test('every command is found from its first word alone', async () => {
  const paths = async (word) => (await makeCli(word)).definitions().map(({ path }) => path);
  for (const path of await paths()) expect(await paths(path.split(' ')[1])).toContain(path);
});

test.each([
  [['serach', 'x'], 'Did you mean "spillway search"?'],
  [['memory', 'sav'], 'Did you mean "spillway memory save"?'],
  [['config'], 'To change one: spillway settings set NAME VALUE'],
  [['config', 'set', 'mode', 'tidy'], 'spillway settings set NAME VALUE'],
  [['off'], 'spillway settings set enabled false'],
  [['frobnicate'], 'There is no command "frobnicate". See: spillway --help'],
  [['stats', 'recnet'], 'Did you mean "spillway stats recent"?'],
  [['skill', 'frobnicate'], 'spillway skill has: add, delete, list, run'],
  [['stats', '--nope'], 'Unsupported option name ("--nope")'],
  [['list', '--limit', 'ten'], '--limit must be a number of 1 or more, not "ten".'],
  [['list', '--nope'], '--nope'],
  [['list', '--limt', '3'], '[--limit VALUE]'],
  [['install', 'vim'], 'The host must be one of claude-code'],
  [['show', 'zzzzzzzz'], 'There is no artifact zzzzzzzz'],
])('%j is an error on stderr', async (args, message) => {
  const { exitCode, stdout, stderr } = await sandbox().cli(args);
  expect([exitCode, stdout]).toEqual([1, '']);
  expect(stderr).toContain(message);
});

test.each([[[]], [['--help']], [['--no-color', 'list', '--help']], [['help', 'run']], [['memory']]])(
  '%j prints help with no colour',
  async (args) => {
    const { exitCode, stdout } = await sandbox().cli(args);
    expect(exitCode).toBe(0);
    expect(stdout).toContain('spillway ');
    expect(stdout).not.toContain('\u001b');
    expect(stdout).not.toMatch(/undefined|#0/);
  },
);

test('init writes a file that loads, and never overwrites one', async () => {
  const { cli, project, write, runtime } = sandbox();
  await cli(['init']);
  await cli(['init', '--user']);
  expect(runtime().warnings).toEqual([]);
  const file = write(join(project, 'spillway.config.json'), '{"mode": "tidy"}');
  expect(JSON.parse((await cli(['init', '--json'])).stdout)).toEqual({ path: file, created: false });
  expect(readFileSync(file, 'utf8')).toBe('{"mode": "tidy"}');
});

const COMPLETIONS = {
  bash: '; COMP_WORDS=(spillway memory ""); COMP_CWORD=2; _spillway spillway ""; echo "$' + '{COMPREPLY[@]}"',
  zsh: '; compadd() { echo "$@"; }; words=(spillway memory ""); CURRENT=3; _spillway',
  fish: '; complete -C "spillway memory "',
};

test.for(Object.entries(COMPLETIONS))('%s completes a subcommand', async ([shell, ask], { skip }) => {
  const { cli, env } = sandbox();
  skip(!isOnPath(shell, env), `${shell} is not installed`);
  const script = (await cli(['completion', shell])).stdout.trim();
  const { stdout } = await execa(shell, ['-c', script + ask], { env, extendEnv: false });
  expect(stdout.split(/\s+/)).toEqual(expect.arrayContaining(['save', 'export']));
  expect(stdout).not.toContain('doctor');
});

test('the help leads with a handful of real commands, and names every other', async () => {
  const { stdout } = await sandbox().cli(['--help']);
  const paths = (await makeCli()).definitions().map(({ path }) => path);
  const leading = /\n\nStart here\n(.*?)\n\n/s.exec(stdout)[1].split('\n');
  expect(leading.length).toBeLessThan(9);
  for (const line of leading) expect(paths).toContain(/spillway(?: [a-z]+)+/.exec(line)[0]);
  for (const path of paths) expect(stdout).toContain(`\n  ${path.split(' ')[1]} `);
});

test('the help of install names the hosts', async () => {
  expect((await sandbox().cli(['install', '--help'])).stdout).toContain('claude-code, codex, ');
});
