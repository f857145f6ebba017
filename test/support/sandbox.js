import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { openRuntime } from '../../src/config/runtime.ts';
import { withReader } from '../../src/entry/stages/with-reader.ts';
import { PLUGIN } from './build-plugin.js';
import { cliInProcess } from './cli-in-process.js';

/** These commands use their process's own descriptors or signals. */
const NEED_A_PROCESS = ['hook', 'mcp', 'run', 'statusline'];

/** A scratch user for one test: a home, a project and an environment that knows nothing of this machine. */
export function sandbox(extraEnv = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'spillway-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const project = join(root, 'project');
  const home = join(root, 'user', '.spillway');
  mkdirSync(project);
  mkdirSync(dirname(home));
  const env = {
    PATH: [dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(delimiter),
    HOME: dirname(home),
    SPILLWAY_HOME: home,
    CLAUDE_CONFIG_DIR: join(root, 'user', '.claude'),
    ...extraEnv,
  };
  const node = (file, args, options = {}) =>
    execa(process.execPath, [join(PLUGIN, 'dist', file), ...args], {
      cwd: project,
      reject: false,
      extendEnv: false,
      stripFinalNewline: false,
      input: '',
      ...options,
      env: { ...env, ...options.env },
    });
  return {
    root,
    project,
    home,
    env,
    runtime: (overrides) => withReader(openRuntime(project, env, overrides), 'claude-code'),
    cli(args, { cwd = project, input = '', env: more } = {}) {
      const options = { cwd, input, env: { ...env, ...more } };
      return NEED_A_PROCESS.includes(args[0]) ? node('cli.cjs', args, options) : cliInProcess(args, options);
    },
    /** For a test of the process itself: its streams, its end, or a race with others. It takes execa's options. */
    spawnCli: (args, options) => node('cli.cjs', args, options),
    hook: (host, payload, options) => node('hook.cjs', [host], { input: JSON.stringify(payload), ...options }),
    /** Writes a file at an absolute path, making its folders. */
    write(path, content) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
    /** The text of every file Spillway has written, for checks that something is in none of them. */
    storedText: () =>
      readdirSync(home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
        .join('\n'),
  };
}
