import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { spillwayHome } from '../config/home.ts';
import { checkedValue, entriesOf, settingNamed, whyNotForProject } from '../config/layer.ts';
import { projectAt } from '../config/project.ts';
import { PROJECT_SETTINGS_FILE, USER_SETTINGS_FILE } from '../config/runtime.ts';
import type { SettingName } from '../config/schema.ts';
import { readUserJson } from '../config/user-file.ts';
import { UserError } from '../core/user-error.ts';
import { editSettings, withoutSetting, withSetting } from '../hosts/kit/settings-edit.ts';
import { OWNER_ONLY_FILE, writeAtomically } from '../store/files.ts';
import type { CliContext } from './command.ts';

const SHARED_FILE = 0o644;

export interface SettingsFile {
  path: string;
  /** Set for a project's file. */
  projectRoot?: string;
}

export function settingsFile({ cwd, env }: CliContext, isProject: boolean): SettingsFile {
  if (!isProject) return { path: join(spillwayHome(env), USER_SETTINGS_FILE) };
  const { root } = projectAt(cwd);
  return { path: join(root, PROJECT_SETTINGS_FILE), projectRoot: root };
}

/** Gives false, and writes nothing, when the file is already there. */
export function createSettingsFile({ path, projectRoot }: SettingsFile, values: object = {}): boolean {
  if (existsSync(path)) return false;
  const content = `${JSON.stringify({ version: 1, ...values }, null, 2)}\n`;
  writeAtomically(path, content, projectRoot ? SHARED_FILE : OWNER_ONLY_FILE);
  return true;
}

/** Where a file gives a setting: as `"a.b"`, as `b` inside `a`, in both ways, or not at all. */
function placesOf(name: string, { path, projectRoot }: SettingsFile): string[][] {
  if (!existsSync(path)) return [];
  if (projectRoot && !realpathSync(path).startsWith(join(realpathSync(projectRoot), sep))) {
    throw new UserError(`${path}: this is a link to a file outside the project, so it was left alone.`);
  }
  return entriesOf(readUserJson(path), path).flatMap(({ keys }) => (keys.join('.') === name ? [keys] : []));
}

/** Checks the name and the value before it touches the file, and changes nothing else in it. */
export function setSetting(file: SettingsFile, typedName: string, text: string): { name: SettingName; value: unknown } {
  const name = settingNamed(typedName);
  const value = checkedValue(name, text, name);
  const refusal = file.projectRoot && whyNotForProject(name, value, undefined);
  if (refusal) throw new UserError(`${refusal} Leave out --project to set it for yourself.`);
  const places = placesOf(name, file);
  if (places.length === 0) places.push([name]);
  if (!lstatSync(file.path, { throwIfNoEntry: false })) createSettingsFile(file, { [name]: value });
  else editSettings(file.path, (saved) => places.reduce((edited, keys) => withSetting(edited, keys, value), saved));
  return { name, value };
}

/** Gives false when the file did not have the setting. A mistyped name that is in the file is taken out too. */
export function unsetSetting(file: SettingsFile, name: string): boolean {
  const places = placesOf(name, file);
  if (places.length > 0) editSettings(file.path, (saved) => places.reduce(withoutSetting, saved));
  else settingNamed(name);
  return places.length > 0;
}
