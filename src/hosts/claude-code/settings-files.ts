import { join, resolve } from 'node:path';
import { userHome } from '../../config/home.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function configFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude'));
}

/** The client's settings files, weakest first. We only ever read them. */
export function settingsFiles(env: NodeJS.ProcessEnv, projectRoot: string): string[] {
  return [
    ...new Set([
      join(configFolder(env), 'settings.json'),
      join(projectRoot, '.claude', 'settings.json'),
      join(projectRoot, '.claude', 'settings.local.json'),
      join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json'),
    ]),
  ];
}

export function pluginLink(env: NodeJS.ProcessEnv): string {
  return join(configFolder(env), 'skills', 'spillway');
}
