import { closest } from 'fastest-levenshtein';
import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import { SETTING_NAMES, SETTINGS, type SettingName, type Settings, variableOf } from './schema.ts';

/** The settings that one source gives, and what it gave that was set aside. */
export interface Layer {
  values: Partial<Settings>;
  warnings: string[];
}

const SETTINGS_VERSION = 1;

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(SETTINGS, name);
}

const nearestSetting = (name: string): string =>
  `no setting "${clipped(name, 60)}". Did you mean "${closest(clipped(name, 60), SETTING_NAMES)}"?`;

export function settingNamed(name: string): SettingName {
  if (isSettingName(name)) return name;
  throw new UserError(`There is ${nearestSetting(name)} See them all with: spillway settings`);
}

/** What a settings file gives, each value with the keys that lead to it. The values are not yet checked. */
export function entriesOf(source: unknown, place: string): { keys: string[]; value: unknown }[] {
  if (source === undefined) return [];
  if (!isObject(source)) throw new UserError(`${place}: the settings must be an object, such as {"mode": "tidy"}.`);
  const { $schema: _schema, version = SETTINGS_VERSION, ...given } = source;
  if (version !== SETTINGS_VERSION) {
    const cure = typeof version === 'number' ? 'Update Spillway.' : 'Write it as a number.';
    throw new UserError(`${place}: version must be ${SETTINGS_VERSION}, not ${JSON.stringify(version)}. ${cure}`);
  }
  return Object.entries(given).flatMap(([name, value]) =>
    isObject(value) && !isSettingName(name)
      ? Object.entries(value).map(([inner, innerValue]) => ({ keys: [name, inner], value: innerValue }))
      : [{ keys: [name], value }],
  );
}

function checked(name: SettingName, value: unknown, label: string): unknown {
  const { schema, expects } = SETTINGS[name];
  if (schema().safeParse(value).success) return value;
  throw new UserError(`${label} must be ${expects}, not ${clipped(JSON.stringify(value), 60)}.`);
}

/** A wrong value is an error. An unknown name is only a warning, so that a file shared with a later release still loads. */
export function layerFromObject(source: unknown, place: string, trusted: boolean): Layer {
  const values: Record<string, unknown> = {};
  const warnings: string[] = [];
  for (const { keys, value } of entriesOf(source, place)) {
    const name = keys.join('.');
    if (!isSettingName(name)) {
      warnings.push(`${place}: there is ${nearestSetting(name)}`);
    } else if (!trusted && SETTINGS[name].userOnly) {
      warnings.push(`${place}: a project cannot set ${name}, so it was ignored. Set it in your own config.json.`);
    } else values[name] = checked(name, value, `${place}: ${name}`);
  }
  return { values, warnings };
}

const ON = /^(?:true|on|yes|1)$/i;
const OFF = /^(?:false|off|no|0)$/i;

function typedValue(name: SettingName, text: string): unknown {
  const { fallback } = SETTINGS[name];
  if (Array.isArray(fallback)) return text.split(',').flatMap((entry) => entry.trim() || []);
  if (typeof fallback === 'boolean') return ON.test(text) || (OFF.test(text) ? false : text);
  return typeof fallback === 'number' && text !== '' && !Number.isNaN(Number(text)) ? Number(text) : text;
}

/** A value as it is typed in a variable or on the command line. An error calls it `label`. */
export function valueFromText(name: SettingName, text: string, label: string): unknown {
  return checked(name, typedValue(name, text.trim()), label);
}

export function layerFromVariables(env: NodeJS.ProcessEnv): Layer {
  const values: Record<string, unknown> = {};
  for (const name of SETTING_NAMES) {
    const variable = variableOf(name);
    const text = env[variable]?.trim();
    if (text) values[name] = valueFromText(name, text, variable);
  }
  return { values, warnings: [] };
}
