import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { loadSource } from '../../scripts/load-source.mjs';
import { measure, median } from '../measure.mjs';
import { scratchHome } from '../scratch-home.mjs';

const SIZES_MB = [1, 10];
const RUNS = 5;

function corpusText() {
  return readdirSync(join(ROOT, 'bench/corpus'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
}

function cpuMsOf(job) {
  const before = process.cpuUsage();
  job();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Masking's CPU time on real output, and on text that is nothing but near misses. */
export async function run() {
  const { maskSecrets } = await loadSource('rules/secrets.ts');
  const runtime = { home: scratchHome(), settings: { maskSecrets: true } };
  const medianOf = (job) => median(Array.from({ length: RUNS }, job));
  const bareMs = medianOf(() => measure({ argv: [process.execPath, '-e', '0'] }).cpuMs);
  const inputs = { corpus: corpusText(), 'near misses': 'token= password: ://a: -p sk- eyJ ' };
  const rows = Object.entries(inputs).flatMap(([input, unit]) =>
    SIZES_MB.map((mb) => {
      const text = unit.repeat(Math.ceil((mb * 1e6) / unit.length)).slice(0, mb * 1e6);
      const ms = medianOf(() => cpuMsOf(() => maskSecrets(text, runtime)));
      return { input, mb, 'CPU ms': Math.round(ms), '× node -e 0': Number((ms / bareMs).toFixed(1)) };
    }),
  );
  console.table(rows);
}
