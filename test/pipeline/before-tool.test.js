import { spawnSync } from 'node:child_process';
import { dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../src/config/find-program.ts';
import { shellQuoted } from '../../src/core/shell-quote.ts';
import { beforeTool } from '../../src/pipeline/rewrite/before-tool.ts';
import { probeRtk } from '../../src/pipeline/rewrite/rtk.ts';
import { faultsSince } from '../../src/store/faults.ts';
import { FAKE_RTK, installFakeRtk } from '../support/fake-rtk.js';
import { sandbox } from '../support/sandbox.js';
import { runInShell, SHELLS } from '../support/shells.js';

const PASS = { kind: 'pass' };
const NO_RTK = { execRewriteRtkBinary: 'absent-rtk' };
const ALL_RTK = { execRewriteBackend: 'rtk' };

function decide(box, command, { rewrite = 'any', background = false, usersShell, ...settings } = {}) {
  const origin = { host: 'test', session: 'session', cwd: box.project };
  const can = { rewrite, usersShell, replace: true, maxContextChars: 10_000 };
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
  test.each([
    ['rtk', ['git status', 'git diff --stat HEAD~1', 'git worktree list']],
    [undefined, ['git branch -a', 'git branch', 'git stash list', 'du -sh src']],
    ['cap', ['du', 'find . -name .env', 'ls -R', 'tree', 'git log', 'git log -p -- src', 'cat /dev/zero | tr a b']],
    [undefined, ['ls', 'ls -la src', 'cat big.log', 'grep -rn item .', 'rg item', 'git diff', 'git show HEAD']],
    [undefined, ['diff a b', 'git log -20', 'git log main..', 'find . -maxdepth 1', 'find . | grep a', 'du | sort']],
    [undefined, ['gh run view 7 --log', 'docker logs web', 'kubectl get pods', 'git status --porcelain', 'du -s *']],
  ])('%s takes %j', (via, commands) => {
    const box = withRtk();
    expect(commands.map((command) => decide(box, command).via)).toEqual(commands.map(() => via));
  });

  test('of a line that RTK offers to take whole, it gets only the faithful part', () => {
    expect(decide(withRtk(), 'git status && git log -30; ls').command).toBe('rtk git status && git log -30; ls');
  });

  test('hidden files, ignored folders and old commits stay in the answer, unless the user asks for RTK everywhere', () => {
    const box = withRtk();
    for (const name of ['.env', 'dist/app.js']) box.write(join(box.project, name), '');
    const commit = 'git -c user.name=dev -c user.email=dev@example.test commit -q --allow-empty -m';
    runInShell('bash', `git init -q; for n in $(seq 12); do ${commit} $n; done`, box);
    for (const command of ['find . -name .env', 'ls', 'git log --format=%s']) {
      const run = (settings) => runInShell('bash', decide(box, command, settings).command ?? command, box).stdout;
      const plain = run({ execRewriteBackend: 'off' });
      expect(run()).toBe(plain);
      expect(run(ALL_RTK).replace('(filtered by rtk)\n', '')).not.toBe(plain);
    }
  });

  test.each([
    ['rtk-then-head', 'rtk', 'cap', undefined],
    ['rtk', 'rtk', 'rtk', 'rtk'],
    ['head', undefined, 'cap', undefined],
    ['off', undefined, undefined, undefined],
  ])('the backend %s', (execRewriteBackend, ...vias) => {
    const box = withRtk();
    expect(['git status', 'git log', 'ls'].map((command) => decide(box, command, { execRewriteBackend }).via)).toEqual(
      vias,
    );
  });

  test('a command that was asked for whole is not rewritten', () => {
    const box = withRtk();
    expect(decide(box, 'find . # spillway:whole')).toEqual(PASS);
    expect(decide(box, 'git status', { leaveAlone: ['git status'] })).toEqual(PASS);
  });

  test('nothing is capped when nothing can be stored', () => {
    const box = sandbox();
    box.write(join(box.home, 'artifacts'), '');
    expect(decide(box, 'find .')).toEqual(PASS);
  });

  test('a pattern is capped only at the end of a line, as in zsh it can end the line', () => {
    const box = sandbox();
    expect(['ls -R ./*.d; pwd', 'pwd; ls -R ./*.d'].map((line) => decide(box, line).via)).toEqual([undefined, 'cap']);
  });

  test('RTK everywhere leaves alone a line that only shows small files', () => {
    const box = withRtk();
    box.write(join(box.project, 'short.txt'), 'line\n'.repeat(100));
    box.write(join(box.project, 'long.txt'), 'line\n'.repeat(60_000));
    const via = (command) => decide(box, command, ALL_RTK).via;
    expect(['cat -n short.txt', 'rg line short.txt', 'echo start; cat short.txt'].filter(via)).toEqual([]);
    expect(['cat long.txt', 'rg line .', 'cat short.txt; ls'].map(via)).toEqual(['rtk', 'rtk', 'rtk']);
  });

  test('the simple scope leaves chains alone', () => {
    const box = withRtk();
    const via = (command) => decide(box, command, { execRewriteScope: 'simple' }).via;
    expect(['git status', 'cd src && git status'].map(via)).toEqual(['rtk', undefined]);
  });

  test('RTK is not asked about what writes, is bounded, is in the background or is already rewritten', () => {
    const box = withRtk();
    const commands = ['git push', 'npm run lint', 'git diff > fix.patch', 'ls | wc -l', 'rtk git log'];
    for (const command of [...commands, decide(box, 'ls -R').command]) {
      expect(decide(box, command, ALL_RTK)).toEqual(PASS);
    }
    expect(decide(box, 'git status', { background: true })).toEqual(PASS);
    expect(box.rtk.asked()).toBe('');
  });

  test('a host that judges the rewritten text gets no cap, and RTK only when the user takes it unchecked', () => {
    const box = withRtk();
    const vias = (settings) => ['git status', 'git log'].map((line) => decide(box, line, settings).via);
    expect(vias({ rewrite: 'none' })).toEqual([undefined, undefined]);
    expect(vias({ rewrite: 'none', execRewriteUnchecked: true })).toEqual(['rtk', undefined]);
  });
});

describe.each(SHELLS)('in the user’s own %s', (shell) => {
  test('RTK gives way to an alias or a function, and to a PATH that it is not on', () => {
    const box = withRtk();
    runInShell('bash', 'git init -q', box);
    const { command } = decide(box, 'git status', { usersShell: true });
    const aliases = shell === 'zsh' ? ':' : 'shopt -s expand_aliases';
    const run = (profile) => runInShell(shell, `${aliases}; ${profile}; eval ${shellQuoted(command)}`, box).stdout;
    expect(run(':')).toMatch(/^\(filtered by rtk\)\nOn branch/);
    expect(run("alias git='echo alias'")).toBe('alias status\n');
    expect(run('git() { echo function; }')).toBe('function\n');
    expect(run('rtk() { echo other; }')).toMatch(/^On branch/);
    expect(run('PATH=/usr/bin:/bin')).toMatch(/^On branch/);
  });

  test('a final command whose status is an answer gets an ending that never runs', () => {
    const box = sandbox();
    const commands = ['find . # note', 'find missing;', 'false && find .'];
    const rewritten = commands.map((command) => decide(box, command, { usersShell: true }).command);
    for (const command of rewritten) expect(command).toMatch(/\|\| \[ 1 \]$/);
    expect(rewritten.map((command) => runInShell(shell, command, box).status)).toEqual([0, 1, 1]);
  });
});

describe('RTK’s answer', () => {
  test.each([
    ['cat -n a.txt', 'rtk read -n a.txt'],
    ['cd src && LC_ALL=C ls -R 2>&1', 'cd src && LC_ALL=C rtk ls -R 2>&1'],
    ['git log | sort', 'git log | rtk sort'],
    ['ls; head -20 a.txt', 'rtk ls; rtk read a.txt --head-lines 20'],
  ])('to %j may be %j', (command, answer) => {
    expect(decide(answering(answer, 0), command, ALL_RTK)).toEqual({ kind: 'rewrite', command: answer, via: 'rtk' });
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
    expect(decide(answering(answer), command, ALL_RTK)).toEqual(PASS);
  });

  test('of a deny rule leaves the command as it is, with no cap', () => {
    expect(decide(answering('', 2), 'git status; du')).toEqual(PASS);
  });

  test.each([
    ['#!/bin/sh\nexec sleep 30', 'did not answer within 300 ms'],
    ['#!/bin/sh\nprintf "rtk du"; exit 101', 'status 101'],
    ['#!/absent/shell', 'could not be run'],
  ])('that never properly comes gives the cap and a fault: %j', (script, cause) => {
    const box = withRtk(script);
    expect(decide(box, 'git status; du', { execRewriteRtkTimeoutMs: 300 }).via).toBe('cap');
    expect(faultsSince(box.home, 0)).toMatchObject([{ place: 'rtk', cause: expect.stringContaining(cause) }]);
  });
});

describe('finding RTK', () => {
  test('a configured path is put into the command, so the shell finds it too', () => {
    const box = sandbox();
    const { PATH } = box.env;
    installFakeRtk(box, FAKE_RTK, join(box.env.HOME, "Zoë's $tools"));
    box.env.PATH = PATH;
    runInShell('bash', 'git init -q', box);
    const { command } = decide(box, 'git status', { usersShell: true, execRewriteRtkBinary: "~/Zoë's $tools/rtk" });
    expect(runInShell('bash', command, box).stdout).toMatch(/^\(filtered by rtk\)\nOn branch/);
  });

  test('a relative PATH entry or setting finds nothing, as it would lead into the repository', () => {
    const { rtk } = withRtk();
    const fromHere = relative(process.cwd(), rtk.path);
    expect(findProgram(fromHere, {})).toBeUndefined();
    expect(findProgram('rtk', { PATH: dirname(fromHere) })).toBeUndefined();
  });

  test('the probe tells RTK from a missing program and from its namesake', () => {
    const runtimes = [withRtk().runtime(), answering('Rust Type Kit', 0).runtime(), sandbox().runtime(NO_RTK)];
    expect(runtimes.map((runtime) => probeRtk(runtime).kind)).toEqual(['rewritten', 'declined', 'missing']);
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
