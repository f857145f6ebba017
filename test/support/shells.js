import { spawnSync } from 'node:child_process';

/** The shells that hosts run commands in, as far as this system has them. `BASH32` may name macOS's bash 3.2. */
export const SHELLS = ['bash', 'zsh', process.env.BASH32].filter(
  (shell) => shell && !spawnSync(shell, ['-c', ':']).error,
);

/** Runs a command as hosts do, through `eval` in a shell that lives on, and reports where that shell ends up. */
export function runInShell(shell, command, { project, env }) {
  const script = 'eval "$1" 3>&-; code=$?; pwd >&3; exit $code';
  const { status, output } = spawnSync(shell, ['-c', script, shell, command], {
    cwd: project,
    env,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'latin1',
    maxBuffer: 64 * 1024 * 1024,
  });
  return { status, stdout: output[1], stderr: output[2], cwd: output[3].trimEnd() };
}
