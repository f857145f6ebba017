// The ways of shortening an output that the benchmarks compare.
import { reduceExecution } from 'tokenjuice';
import { loadSource } from '../scripts/load-source.mjs';
import { scratchFolder } from './measure.mjs';

/** tokenjuice takes many minutes over the largest cases, so it gets them only if this variable says so. */
export const PEER_MAX_CHARS = Number(process.env.SPILLWAY_BENCH_PEER_CHARS ?? 33_000);

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

export function middleOf(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return mean([sorted[Math.floor((sorted.length - 1) / 2)], sorted[Math.floor(sorted.length / 2)]]);
}

/** Spillway runs on the path that `spillway reduce` takes, frame included. */
export async function reducers() {
  const { openRuntime, spillOutsideHost } = await loadSource('config/runtime.ts', 'cli/outside-host.ts');
  const cwd = scratchFolder();
  const runtime = openRuntime(cwd, { HOME: cwd });
  const previews = new Map();
  const spillway = (sample) => {
    const { command, exitCode, text } = sample;
    const result = { tool: 'shell', toolName: 'reduce', subject: command, text, exitCode };
    if (!previews.has(sample)) previews.set(sample, spillOutsideHost(result, runtime, console.error)?.shown ?? text);
    return previews.get(sample);
  };
  return {
    spillway,
    tail: (sample) => sample.text.slice(-spillway(sample).length),
    tokenjuice: async ({ command, exitCode, text }) =>
      (await reduceExecution({ toolName: 'exec', command, exitCode, combinedText: text }, { cwd })).inlineText,
  };
}
