import { closeSync, mkdtempSync, openSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { OWNER_ONLY_FILE } from '../store/files.ts';

const NOT_FOUND_STATUS = 127;
const NOT_RUNNABLE_STATUS = 126;
const SIGNAL_STATUS_BASE = 128;
const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Captured {
  /** Holds stdout and stderr in the order they were written. The caller removes its folder. */
  file: string;
  /** As a shell would report it. */
  status: number;
  startFailure?: string;
}

/** Runs a program, or a shell line when given one word. An interrupt goes to the program, so its output so far is kept. */
export async function capture([program = '', ...args]: readonly string[], cwd: string): Promise<Captured> {
  const file = join(mkdtempSync(join(tmpdir(), 'spillway-')), 'output');
  const output = openSync(file, 'a', OWNER_ONLY_FILE);
  // execa's types list only small descriptor numbers; it passes any on.
  const stdio = ['inherit', output as 1, output as 2] as const;
  const child = execa(program, args, { cwd, stdio, shell: args.length === 0, reject: false, cleanup: false });
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal));
  const { exitCode, signal, code } = await child;
  closeSync(output);
  if (signal) return { file, status: SIGNAL_STATUS_BASE + constants.signals[signal] };
  if (exitCode !== undefined) return { file, status: exitCode };
  if (code === 'ENOENT') return { file, status: NOT_FOUND_STATUS, startFailure: `${program}: command not found` };
  return { file, status: NOT_RUNNABLE_STATUS, startFailure: `${program}: cannot be run (${code})` };
}
