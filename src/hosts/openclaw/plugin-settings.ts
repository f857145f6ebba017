import { isAbsolute } from 'node:path';
import { type Layer, layerFrom } from '../../config/layer.ts';

const PLACE = 'plugins.entries.spillway.config';

const isFullPath = (path: unknown): path is string =>
  typeof path === 'string' && (isAbsolute(path) || path.startsWith('~'));

/** `artifactDir` is Token Saver's name for the folder that we call the home. */
export function withArtifactDir(env: NodeJS.ProcessEnv, config: Record<string, unknown> = {}): NodeJS.ProcessEnv {
  return isFullPath(config.artifactDir) ? { ...env, SPILLWAY_HOME: config.artifactDir } : env;
}

/** The settings in the plugin's entry in openclaw.json, which are the user's own and outrank all others. */
export function pluginSettings({ artifactDir, ...settings }: Record<string, unknown> = {}): Layer {
  const { values, warnings } = layerFrom(() => settings, PLACE);
  if (artifactDir === undefined || isFullPath(artifactDir)) return { values, warnings };
  const ignored = `${PLACE}: artifactDir was ignored, as a reinstall empties the plugin’s folder. Give a full path.`;
  return { values, warnings: [...warnings, ignored] };
}
