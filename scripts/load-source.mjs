import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { ROOT } from './build-bundles.mjs';
import { globImports } from './glob-imports.mjs';

/** Bundles the exports of TypeScript modules under src/, which Node 20 cannot load by itself. */
export async function bundleSource(outfile, paths) {
  await build({
    stdin: { contents: paths.map((path) => `export * from './${path}';`).join(''), resolveDir: join(ROOT, 'src') },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    plugins: [globImports],
  });
}

export async function loadSource(...paths) {
  const folder = mkdtempSync(join(tmpdir(), 'spillway-source-'));
  const outfile = join(folder, 'source.cjs');
  try {
    await bundleSource(outfile, paths);
    return (await import(pathToFileURL(outfile))).default;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
