import { existsSync, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { HostSetup } from '../../core/host.ts';
import { UserError } from '../../core/user-error.ts';
import { ifPresent, writeAtomically } from '../../store/files.ts';
import { copyFinding, PLUGIN_BUNDLE, pluginFindings, sweepNotes } from '../kit/installation.ts';
import { agentFolder } from './transcript.ts';

// pi loads the index of every folder in its extensions folder, so no setting is edited.

const MARK = '// Written by `spillway install pi`.';
const INDEX = `${MARK}\nimport plugin from './plugin.mjs';\n\nexport default plugin.extend;\n`;

const ownFolder = (env: NodeJS.ProcessEnv): string => join(agentFolder(env), 'extensions', 'spillway');

function isOurs(folder: string): boolean {
  return ifPresent(() => readFileSync(join(folder, 'index.js'), 'utf8'))?.startsWith(MARK) ?? false;
}

/** Removes the folders that an install may have made, as far as they hold nothing else. */
function removeEmptyFolders(env: NodeJS.ProcessEnv): void {
  const [own, agent] = [ownFolder(env), agentFolder(env)];
  const above = basename(dirname(agent)) === '.pi' ? [agent, dirname(agent)] : [];
  for (const folder of [own, dirname(own), ...above]) {
    if (!lstatSync(folder).isDirectory() || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

export const setup: HostSetup = {
  // Other programs are called `pi` too, so the PATH says nothing.
  isPresent: ({ env }) => existsSync(agentFolder(env)),

  isInstalled: ({ env }) => isOurs(ownFolder(env)),

  install(context) {
    const { env, pluginRoot } = context;
    const sweeping = sweepNotes(context);
    const folder = ownFolder(env);
    if (existsSync(folder) && !isOurs(folder)) {
      throw new UserError(`${folder} is in the way, and is not ours. Move it, then try again.`);
    }
    writeAtomically(join(folder, 'plugin.mjs'), readFileSync(join(pluginRoot, PLUGIN_BUNDLE)));
    writeAtomically(join(folder, 'index.js'), INDEX);
    return [`Installed, as ${folder}.`, 'It is active from the next start of pi.', ...sweeping];
  },

  uninstall({ env }) {
    const folder = ownFolder(env);
    if (!isOurs(folder)) return ['It was not installed.'];
    for (const name of ['index.js', 'plugin.mjs']) rmSync(join(folder, name), { force: true });
    removeEmptyFolders(env);
    return [`Removed ${folder}.`];
  },

  check: ({ env, cwd, pluginRoot }) => [
    existsSync(join(ownFolder(env), 'plugin.mjs'))
      ? copyFinding('pi', join(ownFolder(env), 'plugin.mjs'), pluginRoot)
      : { level: 'problem', topic: 'plugin', detail: `${ownFolder(env)} lacks plugin.mjs. Run: spillway install pi` },
    ...pluginFindings('pi', { env, cwd, pluginRoot }, 'rules through a compaction', 'other extensions may judge'),
  ],
};
