// Writes an artifact, its ledger row and a memory in a loop until it is killed, and prints each round that it finished.
import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';

const [source, name] = process.argv.slice(2);
const { openRuntime, storeText, newArtifactId, recordInLedger, saveMemory } = createRequire(import.meta.url)(source);
const runtime = openRuntime(process.cwd(), process.env);
const origin = { host: 'test', session: 'session-one', cwd: runtime.cwd };

for (let round = 0; ; round++) {
  const id = newArtifactId(runtime.home);
  storeText(runtime, origin, { id, tool: 'Bash', subject: 'make', rule: 'r' }, `${id}\n`.repeat(2000));
  recordInLedger(runtime, origin, { op: 'spill', artifact: id, baseline: 10, returned: 1 });
  saveMemory(runtime, { key: `${name}-${round}`, content: id });
  writeSync(1, `${id} ${name}-${round}\n`);
}
