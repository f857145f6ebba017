// What previews keep of the outputs of real projects, which quote others' source and so are not in this repository.
import { resolve } from 'node:path';
import { casesIn } from '../cases.mjs';
import { comparer } from '../needles.mjs';

const GROUPS = {
  'Logs (target: 97% of needles at a median cut of 80%)': (sample) => sample.class === 'log',
  'Larger answers (target: 85% of needles)': (sample) => sample.class === 'answer' && !sample.verbatim,
  'Answers that must arrive whole': (sample) => sample.verbatim,
};

export async function run() {
  const folder = process.env.SPILLWAY_BENCH_REAL_OUTPUTS;
  if (!folder)
    return console.log('Skipped. Set SPILLWAY_BENCH_REAL_OUTPUTS to a folder of cases; see docs/benchmarks.md.');
  const cases = casesIn(resolve(folder));
  if (cases.length === 0) throw new Error(`SPILLWAY_BENCH_REAL_OUTPUTS: ${folder} holds no cases.`);
  const compare = await comparer();
  for (const [title, belongs] of Object.entries(GROUPS)) await compare(title, cases.filter(belongs));
}
