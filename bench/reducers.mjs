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

/** What Claude Code alone sends: a failure's two ends, or the start of any other long result. */
export function clientView({ server, exitCode, text }) {
  if (!exitCode) return text.length > (server ? 50_000 : 30_000) ? text.slice(0, 2000) : text;
  return text.length > 11_000 ? `${text.slice(0, 5000)}\n${text.slice(0, 30_000).slice(-5000)}` : text;
}

/** A case as Claude Code would hand it over. One that names a server is the result of an MCP tool. */
export function asResult(sample) {
  const { server, tool, input, command, exitCode, text } = sample;
  const call = server
    ? { tool: 'mcp', toolName: tool, subject: JSON.stringify(input) }
    : { tool: 'shell', toolName: 'Bash', subject: command, exitCode };
  return { ...call, text, hostText: clientView(sample) };
}

/** Spillway runs on the path that `spillway reduce` takes, frame included. */
export async function reducers() {
  const { openRuntime, spillOutsideHost } = await loadSource('config/runtime.ts', 'cli/outside-host.ts');
  const cwd = scratchFolder();
  const runtime = openRuntime(cwd, { HOME: cwd });
  const previews = new Map();
  const spillway = (sample) => {
    if (!previews.has(sample))
      previews.set(sample, spillOutsideHost(asResult(sample), runtime, console.error)?.shown ?? clientView(sample));
    return previews.get(sample);
  };
  return {
    spillway,
    tail: (sample) => sample.text.slice(-spillway(sample).length),
    tokenjuice: async ({ command, exitCode, text }) =>
      (await reduceExecution({ toolName: 'exec', command, exitCode, combinedText: text }, { cwd })).inlineText,
  };
}
