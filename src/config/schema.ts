import { CHECKPOINT_SETTINGS } from './settings/checkpoints.ts';
import { COMPRESSION_SETTINGS } from './settings/compression.ts';
import { MEMORY_SETTINGS } from './settings/memory.ts';
import { PREVIEW_SETTINGS } from './settings/preview.ts';
import { RECALL_SETTINGS } from './settings/recall.ts';
import { REWRITE_SETTINGS } from './settings/rewrite.ts';
import { SAVINGS_SETTINGS } from './settings/savings.ts';
import { SPILL_SETTINGS } from './settings/spill.ts';
import { USAGE_SETTINGS } from './settings/usage.ts';

/** Every setting by its full name. In a file, `a.b` may also be written as `b` inside an object `a`. */
export const SETTINGS = {
  ...SPILL_SETTINGS,
  ...PREVIEW_SETTINGS,
  ...REWRITE_SETTINGS,
  ...RECALL_SETTINGS,
  ...MEMORY_SETTINGS,
  ...COMPRESSION_SETTINGS,
  ...CHECKPOINT_SETTINGS,
  ...SAVINGS_SETTINGS,
  ...USAGE_SETTINGS,
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { readonly [Name in SettingName]: (typeof SETTINGS)[Name]['fallback'] };

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];
/** The few that most people might change. `spillway settings` and the settings page lead with them. */
export const MAIN_SETTINGS: readonly SettingName[] = [
  'enabled',
  'longSessions.mode',
  'promptCache.keepWarmWhileIdle',
  'mode',
  'maxInlineChars',
  'leaveAlone',
  'enablePromptRecall',
  'maxStoreMegabytes',
];
export const DEFAULT_SETTINGS = Object.fromEntries(
  SETTING_NAMES.map((name) => [name, SETTINGS[name].fallback]),
) as Settings;

export function variableOf(name: SettingName): string {
  return `SPILLWAY_${name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replaceAll('.', '_')
    .toUpperCase()}`;
}
