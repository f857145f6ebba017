// What previews keep of the lines that explain public failed CI runs.
import { ciLogsIn, lostMarkedLines } from '../ci-logs.mjs';
import { mean, middleOf, PEER_MAX_CHARS, percent, reducers } from '../reducers.mjs';

async function summaryOf(logs, reduce) {
  const [kept, cuts] = [[], []];
  for (const log of logs) {
    const shown = await reduce(log);
    kept.push(1 - lostMarkedLines(log, shown).length / log.needles.length);
    cuts.push(1 - shown.length / log.text.length);
  }
  return { 'marked lines kept, mean': percent(mean(kept)), 'characters cut, median': percent(middleOf(cuts)) };
}

export async function run() {
  const folder = process.env.SPILLWAY_BENCH_CI_LOGS;
  if (!folder)
    return console.log('Skipped. Set SPILLWAY_BENCH_CI_LOGS to a folder of CI logs; see docs/benchmarks.md.');
  const sets = ciLogsIn(folder);
  const { spillway, tail, tokenjuice } = await reducers();
  console.log('Target: 88% of marked lines at a cut of 85%, and ahead of the tail on each set.');
  for (const [name, all] of Object.entries({ ...sets, Both: Object.values(sets).flat() })) {
    const logs = all.filter(({ needles }) => needles.length > 0);
    const small = name === 'Both' ? [] : logs.filter(({ text }) => text.length <= PEER_MAX_CHARS);
    const peers = small.length > 0 && {
      [`spillway, the ${small.length} smallest`]: await summaryOf(small, spillway),
      [`tokenjuice, the ${small.length} smallest`]: await summaryOf(small, tokenjuice),
    };
    console.log(`${name} (${logs.length} logs)`);
    console.table({
      spillway: await summaryOf(logs, spillway),
      'a tail of the same size': await summaryOf(logs, tail),
      ...peers,
    });
  }
}
