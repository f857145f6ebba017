// Holds imports to one direction. Biome's noImportCycles covers files within a tier.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { ROOT } from './build-bundles.mjs';

const FEATURES = ['memory', 'skills', 'compression', 'analytics'];
const TIERS = [
  ['core'],
  ['config', 'shell', 'reduce', 'search'],
  ['store', 'rules'],
  ['pipeline', 'hosts', 'artifacts', 'cost', 'sessions', 'prompt-cache', ...FEATURES],
  ['cli'],
  ['entry'],
];
const SOURCE = join(ROOT, 'src');
const IMPORT = /(?:from |import\(|import |glob(?:<[^(]*>)?\(\s*)'([^']+)'/g;

const folderOf = (path) => relative(SOURCE, path).split(sep)[0];
const tierOf = (folder) => TIERS.findIndex((tier) => tier.includes(folder));

function objection(from, specifier, file) {
  if (specifier === 'unbash') return from === 'shell' ? undefined : 'only shell/ may import the bash parser';
  if (!specifier.startsWith('.')) return undefined;
  const to = folderOf(resolve(dirname(file), specifier));
  if (tierOf(to) > tierOf(from)) return `${from}/ may not import ${to}/`;
  const plugsIn = to === 'hosts' || FEATURES.includes(to);
  return from === 'pipeline' && plugsIn
    ? 'hosts and features plug into the pipeline, which knows none of them'
    : undefined;
}

const faults = readdirSync(SOURCE, { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .flatMap((name) => {
    const file = join(SOURCE, name);
    const from = folderOf(file);
    if (tierOf(from) < 0) return [`src/${name}: ${from}/ is in no tier`];
    return [...readFileSync(file, 'utf8').matchAll(IMPORT)].flatMap(([, specifier]) => {
      const reason = objection(from, specifier, file);
      return reason ? [`src/${name} imports ${specifier}: ${reason}`] : [];
    });
  });

console.log(faults.length > 0 ? faults.join('\n') : 'Imports run one way.');
process.exitCode = faults.length > 0 ? 1 : 0;
