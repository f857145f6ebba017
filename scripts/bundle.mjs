import { join } from 'node:path';
import { buildBundles, ROOT } from './build-bundles.mjs';

await buildBundles(join(ROOT, 'hooks/dist'));
