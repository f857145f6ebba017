import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { ROOT } from '../../../scripts/build-bundles.mjs';

/** The path of a program from conda-forge, which is installed in `.cache/` at first use. Needs micromamba. */
export async function condaProgram(folderName, spec, program) {
  const folder = join(ROOT, '.cache', folderName);
  const path = join(folder, 'bin', program);
  const create = ['micromamba', 'create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', spec];
  // Another test file may be in the middle of installing it.
  await execa('flock', [fileURLToPath(import.meta.url), 'sh', '-c', '[ -e "$0" ] || "$@"', path, ...create]);
  return path;
}
