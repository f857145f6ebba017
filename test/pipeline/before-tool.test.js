import { spawnSync } from 'node:child_process';
import { dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../src/config/find-program.ts';
import { beforeTool } from '../../src/pipeline/rewrite/before-tool.ts';
import { probeRtk } from '../../src/pipeline/rewrite/rtk.ts';
import { faultsSince } from '../../src/store/faults.ts';
import { FAKE_RTK, installFakeRtk } from '../support/fake-rtk.js';
import { sandbox } from '../support/sandbox.js';
import { runInShell } from '../support/shells.js';

const PASS = { kind: 'pass' };
const NO_RTK = { execRewriteRtkBinary: 'absent-rtk' };

function decide(box, command, { rewrite = 'any', background = false, ...settings } = {}) {
  const origin = { host: 'test', session: 'session', cwd: box.project };
  const can = { rewrite, replace: true, maxContextChars: 10_000 };
  return beforeTool({ kind: 'before-tool', origin, can, command, background }, box.runtime(settings));
}

function withRtk(script) {
  const box = sandbox();
  return { ...box, rtk: installFakeRtk(box, script) };
}

function answering(answer, status = 3) {
  return withRtk(`#!/bin/sh\ncat <<'END'\n${answer}\nEND\nexit ${status}\n`);
}

describe('which rewrite is used', () => {
  test('RTK comes first, and the cap takes what RTK has no filter for', () => {
    const box = withRtk();
    expect(decide(box, 'git log')).toEqual({ kind: 'rewrite', command: 'rtk git log', via: 'rtk' });
    expect(decide(box, 'seq 900').via).toBe('cap');
    expect(decide(box, 'git log', NO_RTK).via).toBe('cap');
  });

  test.each([
    ['rtk', 'rtk', undefined],
    ['head', 'cap', 'cap'],
    ['off', undefined, undefined],
  ])('the backend %s', (execRewriteBackend, ...vias) => {
    const box = withRtk();
    expect(['git log', 'seq 900'].map((command) => decide(box, command, { execRewriteBackend }).via)).toEqual(vias);
  });

  test('a final command whose status is an answer is followed by a test, which keeps that status', () => {
    const box = withRtk();
    box.write(join(box.project, 'a.txt'), 'one\n');
    expect(decide(box, 'git diff; # note').command).toBe('rtk git diff && test 1');
    const statusOf = (command) => runInShell('bash', decide(box, command).command, box).status;
    expect(['grep -r one .', 'grep -r absent . # note', 'grep one missing.txt'].map(statusOf)).toEqual([0, 1, 2]);
  });

  test('a line that only shows small files is left alone, and one that shows a long file is not', () => {
    const box = sandbox();
    box.write(join(box.project, 'short.txt'), 'line\n'.repeat(100));
    box.write(join(box.project, 'long.txt'), 'line\n'.repeat(101));
    const via = (command) => decide(box, command, { ...NO_RTK, captureMaxLines: 100 }).via;
    for (const command of ['cat -n short.txt', 'rg line short.txt', 'echo start; cat short.txt']) {
      expect(via(command)).toBeUndefined();
    }
    for (const command of ['cat long.txt', 'cat /dev/zero', 'rg line .', 'cat short.txt; ls']) {
      expect(via(command)).toBe('cap');
    }
  });

  test('the simple scope leaves chains and pipes alone', () => {
    const box = withRtk();
    const via = (command) => decide(box, command, { execRewriteScope: 'simple' }).via;
    expect(['ls', 'cd src && ls', 'ls | sort'].map(via)).toEqual(['rtk', undefined, undefined]);
  });

  test('RTK is not asked about what writes, is bounded, is in the background or is already rewritten', () => {
    const box = withRtk();
    const rewritten = [decide(box, 'ls', NO_RTK), decide(box, 'ls -R', { rewrite: 'suffix' })];
    const commands = ['git push', 'npm run lint', 'git diff > fix.patch', 'ls | wc -l', 'rtk git log'];
    for (const command of [...commands, ...rewritten.map((decision) => decision.command)]) {
      expect(decide(box, command)).toEqual(PASS);
    }
    expect(decide(box, 'git log', { background: true })).toEqual(PASS);
    expect(box.rtk.asked()).toBe('');
  });

  test('a suffix host gets a bare head, only at the end and only where failure shows in text', () => {
    const box = withRtk();
    const run = (command) => decide(box, command, { rewrite: 'suffix' }).command;
    expect(run('cd src && git log')).toBe('cd src && git log | head -n 10000');
    for (const command of ['grep x a.txt', 'git log && echo ok', 'git log 2>/dev/null', 'git log --exit-code']) {
      expect(run(command)).toBeUndefined();
    }
  });

  test.each(['suffix', 'none'])('a %s host gets RTK only when the user takes it unchecked', (rewrite) => {
    const box = withRtk();
    expect(decide(box, 'git status', { rewrite })).toEqual(PASS);
    expect(decide(box, 'git status', { rewrite, execRewriteUnchecked: true }).via).toBe('rtk');
  });
});

describe('RTK’s answer', () => {
  test.each([
    ['cat -n a.txt', 'rtk read -n a.txt'],
    ['cd src && LC_ALL=C ls -R 2>&1', 'cd src && LC_ALL=C rtk ls -R 2>&1'],
    ['git log | sort', 'git log | rtk sort'],
    ['ls; head -20 a.txt', 'rtk ls; rtk read a.txt --head-lines 20'],
  ])('to %j may be %j', (command, answer) => {
    expect(decide(answering(answer, 0), command)).toEqual({ kind: 'rewrite', command: answer, via: 'rtk' });
  });

  test.each([
    ['git log', 'git log'],
    ['git log', ''],
    ['git log', 'rtk git log -10'],
    ['git log', 'rtk git push'],
    ['git log', 'rtk git log; touch made'],
    ['git log', 'rtk git log > made'],
    ['git log', 'PATH=. rtk git log'],
    ['git log', 'rtk git log &'],
    ['rg item', 'rtk grep item'],
    ["ls '*'", 'rtk ls *'],
    ['ls && ls', 'rtk ls || rtk ls'],
    ['ls | sort', 'rtk ls | sort'],
  ])('to %j may not be %j', (command, answer) => {
    expect(decide(answering(answer), command).via).toBe('cap');
  });

  test('of a deny rule leaves the command as it is, with no cap', () => {
    expect(decide(answering('', 2), 'git log')).toEqual(PASS);
  });

  test.each([
    ['#!/bin/sh\nexec sleep 30', 'did not answer within 300 ms'],
    ['#!/bin/sh\nprintf "rtk git log"; exit 101', 'status 101'],
    ['#!/absent/shell', 'could not be run'],
  ])('that never properly comes gives the cap and a fault: %j', (script, cause) => {
    const box = withRtk(script);
    expect(decide(box, 'git log', { execRewriteRtkTimeoutMs: 300 }).via).toBe('cap');
    expect(faultsSince(box.home, 0)).toMatchObject([{ place: 'rtk', cause: expect.stringContaining(cause) }]);
  });
});

describe('finding RTK', () => {
  test('a configured path is put into the command, so the shell finds it too', () => {
    const box = sandbox();
    const { PATH } = box.env;
    installFakeRtk(box, FAKE_RTK, join(box.env.HOME, "Zoë's $tools"));
    box.env.PATH = PATH;
    box.write(join(box.project, 'a.txt'), 'one\n');
    const { command } = decide(box, 'cat a.txt /dev/null', { execRewriteRtkBinary: "~/Zoë's $tools/rtk" });
    expect(runInShell('bash', command, box).stdout).toBe('(filtered by rtk)\none\n');
  });

  test('a relative PATH entry or setting finds nothing, as it would lead into the repository', () => {
    const { rtk } = withRtk();
    const fromHere = relative(process.cwd(), rtk.path);
    expect(findProgram(fromHere, {})).toBeUndefined();
    expect(findProgram('rtk', { PATH: dirname(fromHere) })).toBeUndefined();
  });

  test('the probe tells RTK from a missing program and from its namesake', () => {
    expect(probeRtk(withRtk().runtime()).usable).toBe(true);
    expect(probeRtk(answering('Rust Type Kit', 0).runtime()).usable).toBe(false);
    expect(probeRtk(sandbox().runtime(NO_RTK))).toEqual({
      usable: false,
      detail: expect.stringContaining('not found'),
    });
  });

  const realRtk = findProgram('rtk', process.env);
  test.runIf(realRtk)('the real RTK rewrites a command into one that runs', () => {
    const box = sandbox({ RTK_TELEMETRY_DISABLED: '1' });
    spawnSync('git', ['init'], { cwd: box.project, env: box.env });
    box.write(join(box.project, 'a.txt'), 'one\n');
    const { via, command } = decide(box, 'git status', { execRewriteRtkBinary: realRtk });
    expect(via).toBe('rtk');
    expect(runInShell('bash', command, box)).toMatchObject({ status: 0, stdout: expect.stringContaining('a.txt') });
  });
});
