import { spawnSync } from 'node:child_process';
import { findProgram } from '../../config/find-program.ts';
import type { Runtime } from '../../config/runtime.ts';
import { hasCode } from '../../core/user-error.ts';
import { type Pipeline, parseLine } from '../../shell/parse.ts';
import { checkedAnswer, RTK } from './rtk-answer.ts';

const EXIT_ALLOWED = 0;
const EXIT_NO_FILTER = 1;
const EXIT_DENIED = 2;
/** "Rewritten, and the host should decide": what RTK answers whenever no permission rule matches. */
const EXIT_UNDECIDED = 3;
const PROBE_COMMAND = 'git status';

type RtkOutcome =
  | { kind: 'rewritten'; program: string; texts: Map<Pipeline, string>; reason: string }
  | { kind: 'missing' | 'declined' | 'denied' | 'failed'; reason: string };

/** Asks RTK (https://github.com/rtk-ai/rtk) for its form of a command that is already known to be read-only. */
export function askRtk(command: string, pipelines: readonly Pipeline[], runtime: Runtime): RtkOutcome {
  const { execRewriteRtkBinary: name, execRewriteRtkTimeoutMs: timeout } = runtime.settings;
  const path = findProgram(name, runtime.env);
  if (!path) return { kind: 'missing', reason: `${name} was not found on PATH or at an absolute path` };
  const { status, signal, stdout, error } = spawnSync(path, ['rewrite', '--', command], {
    cwd: runtime.cwd,
    env: { ...runtime.env, RTK_REWRITE_HOST: undefined },
    stdio: ['ignore', 'pipe', 'ignore'],
    encoding: 'utf8',
    killSignal: 'SIGKILL',
    timeout,
  });
  if (hasCode(error, 'ETIMEDOUT')) return { kind: 'failed', reason: `RTK did not answer within ${timeout} ms` };
  if (error) return { kind: 'failed', reason: `RTK could not be run: ${error.message}` };
  if (status === EXIT_NO_FILTER) return { kind: 'declined', reason: 'RTK has no filter for it' };
  if (status === EXIT_DENIED) return { kind: 'denied', reason: 'RTK reports a deny rule, or is older than 0.25' };
  if (status !== EXIT_ALLOWED && status !== EXIT_UNDECIDED) {
    return { kind: 'failed', reason: `RTK ended with ${signal ?? `status ${status}`}` };
  }
  const program = name === RTK ? RTK : path;
  const texts = checkedAnswer(command, pipelines, stdout.trim(), program);
  if (!texts) return { kind: 'declined', reason: 'RTK’s answer was not the same command with rtk put in' };
  return { kind: 'rewritten', program, texts, reason: 'RTK has a filter for it' };
}

/** Tries a real rewrite, since an unrelated program is also named `rtk` and answers `--version`. */
export function probeRtk(runtime: Runtime): RtkOutcome {
  const line = parseLine(PROBE_COMMAND);
  return askRtk(PROBE_COMMAND, line.kind === 'parsed' ? line.pipelines : [], runtime);
}
