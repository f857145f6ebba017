// What previews keep of the outputs of real projects, which quote others' source and so are not in this repository.
import { outsideCases } from '../cases.mjs';
import { comparer, groupsOf } from '../needles.mjs';

export async function run() {
  const cases = outsideCases('SPILLWAY_BENCH_REAL_OUTPUTS');
  if (cases.length === 0)
    return console.log('Skipped. Set SPILLWAY_BENCH_REAL_OUTPUTS to a folder of cases; see docs/benchmarks.md.');
  const compare = await comparer();
  for (const [title, group] of Object.entries(groupsOf(cases))) await compare(title, group);
}
