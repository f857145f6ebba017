import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { ROOT } from '../scripts/build-bundles.mjs';
import { globImports } from '../scripts/glob-imports.mjs';
import { scratchFolder } from './measure.mjs';

/** Imports the exports of TypeScript modules under src/, which Node 20 cannot load by itself. */
export async function loadSource(...paths) {
  const outfile = join(scratchFolder(), 'source.cjs');
  await build({
    stdin: { contents: paths.map((path) => `export * from './${path}';`).join(''), resolveDir: join(ROOT, 'src') },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    plugins: [globImports],
  });
  return (await import(pathToFileURL(outfile))).default;
}
