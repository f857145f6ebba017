import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { MAX_OUTPUT_BYTES } from '../../src/core/limits.ts';
import { judgeCommand } from '../../src/rules/command-policy.ts';
import { capped as cappedPipeline, whatCapCut } from '../../src/shell/cap.ts';
import { sandbox } from '../support/sandbox.js';
import { runInShell, SHELLS } from '../support/shells.js';

const numbers = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => `${first + at}\n`).join('');

function capped(command, maxLines = 0) {
  const unbounded = judgeCommand(command).pipelines.filter((pipeline) => pipeline.unbounded);
  return unbounded.reduceRight(
    (line, { start, end }) => line.slice(0, start) + cappedPipeline(line.slice(start, end), maxLines) + line.slice(end),
    command,
  );
}

function project() {
  const box = sandbox();
  box.write(join(box.project, 'a.txt'), 'one\ntwo\n');
  box.write(join(box.project, 'open.txt'), 'no newline');
  box.write(join(box.project, 'bytes.bin'), Buffer.from([0, 255, 13, 10, 0xc3, 10, 0]));
  box.write(join(box.project, 'src/b.txt'), numbers(1, 900));
  return box;
}

/** Makes `ls` a program of the test's choosing. */
function replaceLs(box, script) {
  chmodSync(box.write(join(box.root, 'bin/ls'), `#!/bin/sh\n${script}\n`), 0o755);
  box.env.PATH = `${join(box.root, 'bin')}:${box.env.PATH}`;
}

describe.each(SHELLS)('in %s', (shell) => {
  test.each([
    'cat a.txt open.txt',
    'cat bytes.bin',
    'seq 30000',
    'grep absent a.txt',
    'grep one missing.txt',
    'cat missing.txt | sort',
    'cat missing.txt 2>&1 || echo failed',
    'cd src && ls -R',
    'cd missing 2>/dev/null && ls -R',
    'ls missing && cd src',
    'ls; cd src # note',
    'ls \\\n -R\n\n# note\ncat < a.txt',
    'LC_ALL=C ls 2>/dev/null;',
    "echo 'é😀'; cat a.txt; echo end",
  ])('%j gives the same bytes, status and folder', (command) => {
    const box = project();
    expect(runInShell(shell, capped(command), box)).toEqual(runInShell(shell, command, box));
  });

  test.each(['set -eu', 'set -o pipefail'])('the user’s %j still holds', (options) => {
    const box = project();
    const run = (command) => runInShell(shell, `${options}; ${command}`, box);
    for (const command of ['cat missing.txt | sort', 'ls', 'cat missing.txt || ls']) {
      expect(run(capped(command))).toEqual(run(command));
    }
  });

  test('the user’s aliases and functions run for the command, and for no word of the cap', () => {
    const box = project();
    const words = ['test', '[', 'perl', 'cat', 'exit', 'exec', 'set', 'head'];
    const profile = [
      shell === 'zsh' ? 'setopt ksh_arrays' : 'shopt -s expand_aliases',
      ...words.filter((word) => word !== '[').map((word) => `function ${word} { echo function; }`),
      ...[...words, 'command', 'builtin'].map((word) => `alias '${word}=echo alias'`),
      "alias ls='echo mine; ls -a'",
    ].join('\n');
    const run = (command) =>
      spawnSync(shell, ['-c', `${profile}\neval "$1"`, shell, command], { cwd: box.project, encoding: 'utf8' });
    const { status, stdout, stderr } = run('ls src missing');
    expect(stdout).toMatch(/^mine\n/);
    expect(run(capped('ls src missing'))).toMatchObject({ status, stdout, stderr });
  });

  test('no option or variable is left behind', () => {
    const state = shell === 'zsh' ? 'set -o; typeset +' : 'set -o; compgen -v';
    const run = (command) => runInShell(shell, `${command}; ${state}`, project()).stdout;
    expect(run(capped('ls'))).toBe(run('ls'));
  });

  test('errors keep their place among the output when both go to one stream', () => {
    const command = 'cat a.txt missing.txt open.txt';
    const box = project();
    const run = (text) => runInShell(shell, `exec 2>&1; ${text}`, box);
    expect(run(capped(command))).toEqual(run(command));
  });

  test('a long output keeps every line, and its command runs to its own end', () => {
    const box = project();
    replaceLs(box, 'seq 20000; sleep 0.2; seq 20001 20100; exit 7');
    expect(runInShell(shell, capped('ls'), box)).toMatchObject({ status: 7, stdout: numbers(1, 20_100) });
  });

  test('a limit on lines that the user set stops only a command that passes it', () => {
    const run = (command) => runInShell(shell, capped(command, 100), project());
    expect(run('seq 100')).toMatchObject({ status: 0, stdout: numbers(1, 100) });
    const { status, stdout } = run('seq 99999999999');
    expect([status, stdout.replace(/^\[spillway: command stopped here.*\n$/m, '')]).toEqual([141, numbers(1, 100)]);
    expect(whatCapCut(stdout)).toContain('stopped');
  });

  test('a command ended by a signal keeps that status', () => {
    const box = project();
    replaceLs(box, 'kill -TERM $$');
    expect(runInShell(shell, capped('ls'), box).status).toBe(143);
  });

  test('an endless line is stopped within the store’s limit for one output, and is no success', () => {
    const { status, stdout } = runInShell(shell, capped('cat /dev/zero'), project());
    expect(status).toBe(141);
    expect(MAX_OUTPUT_BYTES - stdout.length).toSatisfy((spare) => spare >= 0 && spare < 1024);
    expect(stdout.slice(-100)).toMatch(/\n\[spillway: command stopped here.*\n$/);
    expect(whatCapCut(stdout)).toContain('stopped');
  });

  test('output arrives while the command is still running', async () => {
    const box = project();
    replaceLs(box, 'printf listening; read line');
    const running = execa(shell, ['-c', capped('ls')], { env: box.env, extendEnv: false });
    expect(String(await once(running.stdout, 'data'))).toBe('listening');
    running.stdin.end('\n');
    await running;
  });

  test('without Perl the output passes whole', () => {
    const box = project();
    symlinkSync('/bin/cat', join(box.root, 'cat'));
    const result = runInShell(shell, `PATH=${box.root}; ${capped('cat src/b.txt')}`, box);
    expect(result).toMatchObject({ status: 0, stdout: numbers(1, 900), stderr: '' });
  });
});

test('output that only mentions the cap’s line was not cut', () => {
  expect(whatCapCut(`ran:\n${capped('ls')}\n`)).toBeUndefined();
});
