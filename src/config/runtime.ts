import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { spillwayHome } from './home.ts';
import { type Layer, layerFrom, layerFromVariables } from './layer.ts';
import { adoptFormerFolders, type Project, projectAt } from './project.ts';
import { DEFAULT_SETTINGS, type Settings } from './schema.ts';
import { readUserJson } from './user-file.ts';

export const USER_SETTINGS_FILE = 'config.json';
export const PROJECT_SETTINGS_FILE = 'spillway.config.json';

/** Everything that one hook call or one command knows about its surroundings. */
export interface Runtime {
  home: string;
  cwd: string;
  project: Project;
  settings: Settings;
  /** The settings that were given a value, even one equal to the default. */
  userSettings: Partial<Settings>;
  /** Settings that were given and set aside, each with the reason. */
  warnings: string[];
  hasWrongSetting: boolean;
  env: NodeJS.ProcessEnv;
  now: () => number;
}

function layerFromFile(path: string, usersOwn?: Settings): Layer {
  return layerFrom(() => (existsSync(path) ? readUserJson(path) : undefined), path, usersOwn);
}

/** Layers the settings: defaults, the user's file, the project's file, variables, then `overrides`. */
export function openRuntime(cwd: string, env: NodeJS.ProcessEnv, overrides: Partial<Settings> = {}): Runtime {
  const home = spillwayHome(env);
  const project = projectAt(cwd);
  adoptFormerFolders(home, project);
  const own = layerFromFile(join(home, USER_SETTINGS_FILE));
  const layers = [
    own,
    layerFromFile(join(project.root, PROJECT_SETTINGS_FILE), { ...DEFAULT_SETTINGS, ...own.values }),
    layerFromVariables(env),
  ];
  const userSettings: Partial<Settings> = Object.assign({}, ...layers.map((layer) => layer.values), overrides);
  const settings: Settings = { ...DEFAULT_SETTINGS, ...userSettings };
  return {
    home,
    cwd,
    project,
    settings,
    userSettings,
    warnings: layers.flatMap((layer) => layer.warnings),
    hasWrongSetting: layers.some((layer) => layer.isWrong),
    env,
    now: Date.now,
  };
}
