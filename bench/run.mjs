// Runs every suite in bench/suites, or those named on the command line: npm run bench -- hooks corpus
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import buildPlugin from '../test/support/build-plugin.js';

const suites = readdirSync(new URL('suites', import.meta.url)).map((name) => name.replace(/\.mjs$/, ''));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : suites;
const unknown = wanted.find((name) => !suites.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from: ${suites.join(', ')}.`);
  process.exit(1);
}

await buildPlugin();
console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of wanted) {
  console.log(`\n== ${name} ==`);
  await (await import(`./suites/${name}.mjs`)).run();
}
