import { join } from 'node:path';
import { loadSource } from '../../scripts/load-source.mjs';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { againstBareNode, measure } from '../measure.mjs';
import { answers, CASES, fillerCases, share, storeOf } from '../probe-store.mjs';

const ARTIFACTS_PER_SESSION = 20;

async function probes() {
  const { searchArtifacts } = await loadSource('artifacts/search.ts');
  const probed = CASES.filter(({ probe }) => probe);
  const together = storeOf(CASES);
  for (const [label, storeFor] of [
    ['its own output alone', (each) => storeOf([each])],
    [`all ${CASES.length} outputs`, () => together],
  ]) {
    const missed = [];
    let chars = 0;
    for (const each of probed) {
      const { text } = await searchArtifacts(storeFor(each).runtime, each.probe.query);
      chars += text.length;
      if (!answers(text, each)) missed.push(each.name);
    }
    const found = share(probed.length - missed.length, probed.length);
    console.log(`Probes answered in ${label}: ${found}, in ${Math.round(chars / probed.length)} characters on average`);
    if (missed.length > 0) console.log(`  missed: ${missed.join(', ')}`);
  }
}

function speed(count) {
  const { env, cwd } = storeOf(fillerCases(count), (at) => `session-${Math.floor(at / ARTIFACTS_PER_SESSION)}`);
  const search = (query) => ({ argv: [process.execPath, join(PLUGIN, 'dist/cli.cjs'), 'search', query], env, cwd });
  const first = measure(search('job_100000'));
  console.log(`${count} artifacts: the first search builds the index in ${(first.cpuMs / 1000).toFixed(1)} s of CPU`);
  for (const [label, query] of [
    ['a name in the oldest artifact', 'job_100000'],
    ['a question in common words', 'which test failed with an error in the payment module?'],
  ]) {
    const { ratio, peakMb, stdout } = againstBareNode(search(query), 7);
    if (!/^\w{8}:\d+: /m.test(stdout)) throw new Error(`Nothing was found for ${query}`);
    console.log(`  ${label}: ${ratio}× node -e 0, ${peakMb} MB${stdout.includes('were not read') ? ', partial' : ''}`);
  }
}

export async function run() {
  await probes();
  for (const count of [2000, 20_000]) speed(count);
}
