import { managedFiles, readSettings, type SettingsFile } from './settings-files.ts';

/** The name under which the client knows the link that `install` makes. */
export const LINKED_PLUGIN = 'spillway@skills-dir';
const HOOK_SWITCHES = ['disableAllHooks', 'allowManagedHooksOnly'];

const readAll = (files: readonly string[]): SettingsFile[] => files.map((file) => readSettings(file));

/** Each of our entries in `enabledPlugins`, with the file that has the last word on it. */
export function ourSwitches(files: readonly string[]): Map<string, { isOn: boolean; file: string }> {
  const entries = readAll(files).flatMap(({ file, settings }) =>
    Object.entries(Object(settings.enabledPlugins)).map(
      ([name, value]) => [name, { isOn: value !== false, file }] as const,
    ),
  );
  return new Map(entries.filter(([name]) => name.startsWith('spillway@')));
}

/** Any list of allowed marketplaces turns off the scan of the skills folder, unless some list names that folder. */
function linkBlockedBy(managed: readonly SettingsFile[]): string | undefined {
  const listing = (name: string): SettingsFile[] => managed.filter(({ settings }) => Array.isArray(settings[name]));
  const namesFolder = (name: string) => (each: SettingsFile) =>
    [each.settings[name]].flat().some((entry) => Object(entry).source === 'skills-dir');
  const blocker = listing('blockedMarketplaces').find(namesFolder('blockedMarketplaces'));
  if (blocker)
    return `blockedMarketplaces in ${blocker.file} blocks the link. Ask your administrator to remove "skills-dir" from it`;
  const allowLists = listing('strictKnownMarketplaces');
  if (!allowLists[0] || allowLists.some(namesFolder('strictKnownMarketplaces'))) return undefined;
  return `strictKnownMarketplaces in ${allowLists[0].file} blocks the link. Ask your administrator to add {"source":"skills-dir"} to it`;
}

/** Why the client will not run `plugin`, by its settings `files`, weakest first, of which `managed` are the administrator's. */
export function obstaclesTo(
  plugin: string,
  files: readonly string[],
  managed: readonly string[] = managedFiles(),
): string[] {
  const switchedOff = readAll(files).flatMap(({ file, settings, fault }) => [
    fault,
    ...HOOK_SWITCHES.map((name) => settings[name] === true && `${file} sets ${name}, which turns Spillway off`),
  ]);
  const own = ourSwitches(files).get(plugin);
  const remedy = own && managed.includes(own.file) ? 'Ask your administrator' : `Run: claude plugin enable ${plugin}`;
  return [
    ...switchedOff,
    own?.isOn === false && `${own.file} disables ${plugin}. ${remedy}`,
    plugin === LINKED_PLUGIN && linkBlockedBy(readAll(managed)),
  ].filter((obstacle) => typeof obstacle === 'string');
}
