import { spawnSync } from 'node:child_process';
import { closeSync, copyFileSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dropKeptOutputs, keepFailedOutputs, takeFailedOutput } from '../../src/hosts/claude-code/failed-output.ts';
import { sandbox } from '../support/sandbox.js';
import { SHELLS } from '../support/shells.js';

const SESSION = 'session-one';
const FAILING = 'seq 20000; echo the ending; exit 3';

/** A session as the client sets it up: the start hook has run, and each command writes to a file that is then deleted. */
function session() {
  const box = sandbox();
  const plugin = join(box.root, 'plug in');
  mkdirSync(plugin);
  copyFileSync('hooks/keep-failed-output.sh', join(plugin, 'keep-failed-output.sh'));
  const env = { CLAUDE_CODE_TMPDIR: box.root, CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_ENV_FILE: join(box.root, 'env.sh') };
  keepFailedOutputs(SESSION, env);
  const folder = join(box.root, `claude-${process.getuid()}`);
  function run(shell, command, { profile = ':', trap = readFileSync(env.CLAUDE_ENV_FILE, 'utf8') } = {}) {
    const file = box.write(join(folder, 'any-project-name/session/tasks/one.output'), '');
    const output = openSync(file, 'a');
    const script = `${profile}\n${trap}: && eval "$1" && pwd >/dev/null`;
    const { status } = spawnSync(shell, ['-c', script, shell, command], {
      cwd: box.project,
      env: box.env,
      stdio: ['ignore', output, output],
    });
    closeSync(output);
    const text = readFileSync(file, 'utf8');
    rmSync(file);
    const readBack = text.slice(0, 30_000);
    const shown = `${readBack.slice(0, 5000)}\n\n... [20000 characters truncated] ...\n\n${readBack.slice(-5000)}`;
    return { status, text, shown };
  }
  return {
    box,
    env,
    plugin,
    folder,
    run,
    take: ({ status, shown }) => takeFailedOutput(SESSION, env, status, shown)?.text,
    copies: () => readdirSync(folder).filter((name) => name.endsWith('.output')),
  };
}

describe.each(['bash', 'zsh'].filter((shell) => SHELLS.includes(shell)))('in %s', (shell) => {
  test.each([FAILING, 'set -eu; seq 20000; echo "$ABSENT"'])('all of %j is kept, for its owner, once', (command) => {
    const { run, take, copies, folder } = session();
    const failure = run(shell, command);
    expect(copies().map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);
    expect(take(failure)).toBe(failure.text);
    expect(copies()).toEqual([]);
  });

  test('a success and a short failure leave no copy', () => {
    const { run, copies } = session();
    for (const command of ['seq 20000', 'seq 10; exit 3']) run(shell, command);
    expect(copies()).toEqual([]);
  });

  test.each(['EXIT', '0'])('the user’s own trap on %s still runs', (signal) => {
    const profile = `trap 'echo cleaned up' ${signal}`;
    expect(session().run(shell, 'false', { profile }).text).toBe('cleaned up\n');
  });

  test.runIf(shell === 'zsh')('the user’s own TRAPEXIT still runs', () => {
    expect(session().run(shell, 'false', { profile: 'TRAPEXIT() { echo mine; }' }).text).toBe('mine\n');
  });

  test('no alias or function of the user’s runs', () => {
    const { box, run, take } = session();
    const names = ['ls', 'find', 'cat', 'mv', 'head', 'set', 'trap', 'umask', 'test', 'env', 'sh'];
    const profile = [
      shell === 'bash' ? 'shopt -s expand_aliases' : ':',
      ...names.map((name) => `function ${name} { : >ran; }`),
      ...[...names, '[', 'builtin', 'command'].map((name) => `alias '${name}=: >ran'`),
    ].join('\n');
    expect(take(run(shell, FAILING, { profile }))).toMatch(/the ending\n$/);
    expect(readdirSync(box.project)).toEqual([]);
  });

  test('nothing is copied once the plugin is gone', () => {
    const { run, copies, plugin } = session();
    rmSync(plugin, { recursive: true });
    expect(run(shell, FAILING).status).toBe(3);
    expect(copies()).toEqual([]);
  });
});

test.each(SHELLS)('in %s every status and every byte is as without the trap', (shell) => {
  const { run } = session();
  const commands = [
    'set -eu; echo "$ABSENT"',
    'set -e; : "$((1 / 0))"',
    'set -e; . ./absent',
    'set -eux; exit 4',
    'set -x; false',
    'absent-program',
    'true',
  ];
  expect(commands.map((command) => run(shell, command))).toEqual(
    commands.map((command) => run(shell, command, { trap: '' })),
  );
});

test('bash 3.2, where a trap hides some failures, gets none', () => {
  const { run, env } = session();
  const trap = readFileSync(env.CLAUDE_ENV_FILE, 'utf8');
  const listed = (major) => run('bash', 'trap -p', { trap: trap.replace('BASH_VERSINFO-0', `UNSET-${major}`) }).text;
  expect([3, 4].map((major) => listed(major).includes('EXIT'))).toEqual([false, true]);
});

test('of two copies that both agree with what the client showed, neither is taken', () => {
  const { run, take, copies } = session();
  const [first] = [run('bash', FAILING), run('bash', FAILING.replace('the ending', 'another ending'))];
  expect(copies()).toHaveLength(2);
  expect(take(first)).toBeUndefined();
  expect(copies()).toEqual([]);
});

test('a copy with another status or another start is left for its own call', () => {
  const { run, take } = session();
  const failures = [FAILING, 'seq 20000; exit 4', 'seq 2 20000; exit 3'].map((command) => run('bash', command));
  expect(failures.map(take)).toEqual(failures.map(({ text }) => text));
});

test('the end of a turn removes the copies that no hook came for, and no file of anybody else’s', () => {
  const { box, env, folder, run } = session();
  run('bash', FAILING);
  box.write(join(folder, 'spillway-session-one.notes'), '');
  dropKeptOutputs(SESSION, env);
  expect(readdirSync(folder).sort()).toEqual(['any-project-name', 'spillway-session-one.notes']);
});

test('a resume puts our trap in the place of an earlier one, and leaves other lines', () => {
  const { box, env } = session();
  const ours = readFileSync(env.CLAUDE_ENV_FILE, 'utf8');
  box.write(env.CLAUDE_ENV_FILE, `trap 'cp out spillway-${SESSION}.1' EXIT\nexport THEIRS=1`);
  for (const _start of [1, 2]) keepFailedOutputs(SESSION, env);
  expect(readFileSync(env.CLAUDE_ENV_FILE, 'utf8')).toBe(`export THEIRS=1\n${ours}`);
});
