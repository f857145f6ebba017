import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Installs the packages pinned in a test folder, unless they are there. Gives its node_modules. */
export async function installClient(folderUrl, options = {}) {
  const folder = fileURLToPath(folderUrl);
  const modules = join(folder, 'node_modules');
  const isThere = ([name, version]) => {
    const manifest = join(modules, name, 'package.json');
    return existsSync(manifest) && readJson(manifest).version === version;
  };
  const isInstalled = Object.entries(readJson(join(folder, 'package.json')).dependencies).every(isThere);
  // This keeps to the lock too, but unlike `npm ci` it accepts one that lacks the binaries of other systems.
  const command = isInstalled ? ['true'] : ['npm', 'install', '--no-save', '--no-audit', '--no-fund'];
  // Another test file may be in the middle of installing them.
  await execa('flock', [folder, ...command], { cwd: folder, ...options });
  return modules;
}
