import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../scripts/build-bundles.mjs';
import { loadSource } from '../scripts/load-source.mjs';
import { scratchFolder } from './measure.mjs';

const CORPUS = join(ROOT, 'bench/corpus');
const FILLER_CHARS = 16_000;
const store = await loadSource('config/runtime.ts', 'artifacts/store-text.ts');

export const CASES = readdirSync(CORPUS, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => ({
    name,
    ...JSON.parse(readFileSync(join(CORPUS, name, 'case.json'), 'utf8')),
    output: readFileSync(join(CORPUS, name, 'output.txt'), 'utf8'),
  }));

const folded = (text) => text.replace(/\s+/g, ' ');
export const answers = (text, { probe }) => folded(text).includes(folded(probe.answer));
export const share = (count, total) => `${count}/${total} (${((100 * count) / total).toFixed(1)}%)`;

/** A scratch home and project that hold these outputs, the last as the newest. */
export function storeOf(cases, sessionOf = () => 'bench-session') {
  const env = { SPILLWAY_HOME: scratchFolder() };
  const runtime = store.openRuntime(scratchFolder(), env);
  cases.forEach(({ command, exitCode, output }, at) => {
    const then = { ...runtime, now: () => Date.now() - cases.length + at };
    const about = { tool: 'Bash', subject: command, exitCode, rule: 'general', summary: output.split('\n', 4) };
    store.storeText(then, { host: 'bench', session: sessionOf(at) }, about, output);
  });
  return { runtime, env, cwd: runtime.cwd };
}

/** The corpus's outputs over and over, each cut to 16,000 characters and ending in a line of its own. */
export const fillerCases = (count) =>
  Array.from({ length: count }, (_, at) => {
    const { command, exitCode, output } = CASES[at % CASES.length];
    return { command, exitCode, output: `${output.slice(0, FILLER_CHARS)}\nrun job_${100_000 + at} finished\n` };
  });
