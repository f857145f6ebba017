import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../../scripts/build-bundles.mjs';

/** A Node that OpenClaw runs on: the one running the tests if it will do, or else conda-forge's. */
export async function nodeForOpenClaw() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if ((major === 24 && minor >= 16) || (major === 26 && minor >= 1) || major > 26) return process.execPath;
  const folder = join(ROOT, '.cache/node-24');
  const node = join(folder, 'bin/node');
  if (existsSync(node)) return node;
  try {
    await execa('micromamba', [
      'create',
      '-y',
      '-p',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      'nodejs>=24.16,<25',
    ]);
  } catch (cause) {
    const advice = 'Run the tests under Node 24.16 or a later 24, or put micromamba on PATH so that they can fetch it.';
    throw new Error(`OpenClaw does not run on Node ${process.versions.node}. ${advice}`, { cause });
  }
  return node;
}
