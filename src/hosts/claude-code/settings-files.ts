import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { userHome } from '../../config/home.ts';
import { readUserJson } from '../../config/user-file.ts';
import { messageOf } from '../../core/user-error.ts';
import { asFields, type Fields } from '../../sessions/fields.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function configFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude'));
}

/** The administrator's settings: one file, and then its drop-ins by name. */
export function managedFiles(folder: string = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code'): string[] {
  const dropIns = join(folder, 'managed-settings.d');
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(dropIns, name))];
}

/** The client's settings files, weakest first. */
export function settingsFiles(env: NodeJS.ProcessEnv, projectRoot: string): string[] {
  return [
    ...new Set([
      join(configFolder(env), 'settings.json'),
      join(projectRoot, '.claude', 'settings.json'),
      join(projectRoot, '.claude', 'settings.local.json'),
      ...managedFiles(),
    ]),
  ];
}

export interface SettingsFile {
  file: string;
  settings: Fields;
  /** Why it could not be read. The client then passes over it. */
  fault?: string;
}

export function readSettings(file: string, maxBytes?: number): SettingsFile {
  try {
    return { file, settings: existsSync(file) ? asFields(readUserJson(file, maxBytes)) : {} };
  } catch (error) {
    return { file, settings: {}, fault: messageOf(error) };
  }
}

export function pluginLink(env: NodeJS.ProcessEnv): string {
  return join(configFolder(env), 'skills', 'spillway');
}
