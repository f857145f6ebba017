// Writes the committed files that are derived from src/. With --check it only says which of them are stale.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildBundles, ROOT } from './build-bundles.mjs';
import { referenceFiles } from './reference-files.mjs';

const DIST = join(ROOT, 'hooks/dist');
const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
const references = Object.entries(await referenceFiles());

if (process.argv.includes('--check')) {
  const fresh = join(ROOT, '.cache/fresh');
  await buildBundles(fresh);
  const names = new Set([...readdirSync(fresh), ...readdirSync(DIST)]);
  const stale = [
    ...[...names]
      .filter((name) => textOf(join(fresh, name)) !== textOf(join(DIST, name)))
      .map((name) => `hooks/dist/${name}`),
    ...references.filter(([path, text]) => textOf(join(ROOT, path)) !== text).map(([path]) => path),
  ];
  console.log(stale.length > 0 ? `Stale: ${stale.join(', ')}. Run: npm run bundle` : 'The bundles are fresh.');
  process.exitCode = stale.length > 0 ? 1 : 0;
} else {
  await buildBundles(DIST);
  for (const [path, text] of references) writeFileSync(join(ROOT, path), text);
}
