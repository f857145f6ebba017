import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../../scripts/build-bundles.mjs';

/** The path of a program from conda-forge, which is installed in `.cache/` at first use. Needs micromamba. */
export async function condaProgram(folderName, spec, program) {
  const folder = join(ROOT, '.cache', folderName);
  const path = join(folder, 'bin', program);
  if (!existsSync(path))
    await execa('micromamba', ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', spec]);
  return path;
}
