// Holds the folders of src/ to the layout in docs/architecture.md. Biome's noImportCycles covers single files.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** From the top. A folder imports from the rows below, and from a neighbour in its row that does not import it back. */
const ROWS = [
  ['entry'],
  ['cli'],
  ['hosts'],
  ['analytics'],
  ['pipeline', 'memory', 'skills'],
  ['compression', 'prompt-cache'],
  ['sessions', 'cost', 'artifacts'],
  ['store', 'rules'],
  ['config', 'shell', 'reduce', 'search'],
  ['core'],
];
const IMPORT = /(?:\bfrom |\bimport\(\s*|^import )'([^']+)'/gm;

const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));
const folderOf = (path) => path.split('/')[0];
const hostOf = (path) => /^hosts\/(?!kit\/)([^/]+)\//.exec(path)?.[1];

/** `target` is a path under src/, or the name of a package. */
function objection({ file, target, isPackage }) {
  const [from, to] = [folderOf(file), folderOf(target)];
  if (isPackage) return to === 'unbash' && from !== 'shell' ? 'only shell/ may import the bash parser' : undefined;
  if (hostOf(target) && from !== 'entry' && hostOf(target) !== hostOf(file)) return 'only entry/ may import a host';
  return rowOf(to) >= 0 && rowOf(to) < rowOf(from) ? `${to}/ is above ${from}/` : undefined;
}

/** Whether the folder `from` imports `to`, itself or through others. */
function reaches(links, from, to, seen = new Set()) {
  if (from === to) return true;
  if (seen.has(from)) return false;
  seen.add(from);
  return links.some((link) => link.from === from && reaches(links, link.to, to, seen));
}

/** Given each source file's text by its path under src/, says what breaks the layout. */
export function importFaults(sources) {
  const files = Object.keys(sources);
  const imports = files.flatMap((file) =>
    [...sources[file].matchAll(IMPORT)].map(([, name]) => {
      const isPackage = !name.startsWith('.');
      return { file, isPackage, target: isPackage ? name : posix.join(posix.dirname(file), name) };
    }),
  );
  const sideways = imports
    .filter(({ isPackage }) => !isPackage)
    .map((each) => ({ ...each, from: folderOf(each.file), to: folderOf(each.target) }))
    .filter(({ from, to }) => from !== to && rowOf(from) === rowOf(to));
  const fault = ({ file, target }, reason) => `src/${file} imports ${target}: ${reason}`;
  return [
    ...files.filter((file) => rowOf(folderOf(file)) < 0).map((file) => `src/${file}: its folder is in no row`),
    ...imports.filter(objection).map((each) => fault(each, objection(each))),
    ...sideways
      .filter(({ from, to }) => reaches(sideways, to, from))
      .map((each) => fault(each, `${each.from}/ and ${each.to}/ are in a cycle`)),
  ];
}

export function readSources(folder = fileURLToPath(new URL('../src', import.meta.url))) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  return Object.fromEntries(names.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(folder, name), 'utf8')]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const faults = importFaults(readSources());
  console.log(faults.length > 0 ? faults.join('\n') : 'Imports run one way.');
  process.exitCode = faults.length > 0 ? 1 : 0;
}
