import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildBundles, ROOT } from '../../scripts/build-bundles.mjs';

/** A copy of hooks/ with bundles built from the current source, so that tests never run stale code. */
export const PLUGIN = join(ROOT, '.cache/hooks');

export default async function buildPlugin() {
  rmSync(PLUGIN, { recursive: true, force: true });
  cpSync(join(ROOT, 'hooks'), PLUGIN, { recursive: true });
  await buildBundles(join(PLUGIN, 'dist'));
}
