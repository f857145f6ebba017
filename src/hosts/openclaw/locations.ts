import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findProgram } from '../../config/find-program.ts';
import { expandHome, userHome } from '../../config/home.ts';

// OpenClaw takes the first of each list that exists. Making the newer one would hide a user's state in the older.
const STATE_FOLDERS = ['.openclaw', '.clawdbot'];
const SETTINGS_FILES = ['openclaw.json', 'clawdbot.json'];

function pathFrom(variable: string | undefined, env: NodeJS.ProcessEnv): string | undefined {
  return variable ? resolve(expandHome(variable, env)) : undefined;
}

function stateFolders(env: NodeJS.ProcessEnv): string[] {
  const named = pathFrom(env.OPENCLAW_STATE_DIR, env);
  const home = pathFrom(env.OPENCLAW_HOME, env) ?? userHome(env);
  return named ? [named] : STATE_FOLDERS.map((name) => join(home, name));
}

export function stateFolder(env: NodeJS.ProcessEnv): string {
  const folders = stateFolders(env);
  return folders.find((folder) => existsSync(folder)) ?? String(folders[0]);
}

export function settingsFile(env: NodeJS.ProcessEnv): string {
  const files = stateFolders(env).flatMap((folder) => SETTINGS_FILES.map((name) => join(folder, name)));
  const existing = files.find((file) => existsSync(file));
  return pathFrom(env.OPENCLAW_CONFIG_PATH, env) ?? existing ?? join(stateFolder(env), 'openclaw.json');
}

/** The release of the `openclaw` on the PATH, read from its package, as starting it takes seconds. */
export function installedVersion(env: NodeJS.ProcessEnv): string | undefined {
  const program = findProgram('openclaw', env);
  const manifest = program && join(dirname(realpathSync(program)), 'package.json');
  if (!manifest || !existsSync(manifest)) return undefined;
  const { name, version } = JSON.parse(readFileSync(manifest, 'utf8'));
  return name === 'openclaw' ? version : undefined;
}
