import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'spillway-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new empty folder that goes when the benchmark ends. */
export const scratchFolder = () => mkdtempSync(join(scratch, 'case-'));

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Runs a program once in a bare environment. CPU time covers the whole process and its children. */
export function measure({ argv, input = '', env = {}, cwd = scratch }) {
  const memoryFile = join(scratch, 'memory');
  const timed = ['-c', 'TIMEFORMAT="%3U %3S %3R"; time "$@"', 'bash', '/usr/bin/time', '-f%M', '-o', memoryFile];
  const options = { input, cwd, env: { PATH: process.env.PATH, HOME: scratch, ...env }, maxBuffer: 2 ** 30 };
  const { stdout, stderr, status } = spawnSync('bash', [...timed, ...argv], { ...options, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${argv.join(' ')} exited ${status}: ${stderr}`);
  const [user, system, wall] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  const peakMb = Number(readFileSync(memoryFile, 'utf8')) / 1024;
  return { cpuMs: (user + system) * 1000, wallMs: wall * 1000, peakMb, stdout };
}

/** Median CPU time as a multiple of `node -e 0`, from alternating pairs. `job` may be a function of the pair's number. */
export function againstBareNode(job, pairs = 15) {
  const runs = Array.from({ length: pairs }, (_, pair) => ({
    bare: measure({ argv: [process.execPath, '-e', '0'] }),
    ours: measure(typeof job === 'function' ? job(pair) : job),
  }));
  return {
    ratio: Number(median(runs.map(({ bare, ours }) => ours.cpuMs / bare.cpuMs)).toFixed(2)),
    peakMb: Math.round(Math.max(...runs.map(({ ours }) => ours.peakMb))),
    stdout: runs.at(-1).ours.stdout,
  };
}
