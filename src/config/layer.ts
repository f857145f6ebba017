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

function flattened(values: Record<string, unknown>): [string, unknown][] {
  return Object.entries(values).flatMap(([name, value]): [string, unknown][] =>
    isObject(value) && !isSettingName(name)
      ? Object.entries(value).map(([inner, innerValue]) => [`${name}.${inner}`, innerValue])
      : [[name, value]],
  );
}

function checked(name: SettingName, value: unknown, label: string): unknown {
  const { schema, expects } = SETTINGS[name];
  if (schema().safeParse(value).success) return value;
  throw new UserError(`${label} must be ${expects}, not ${clipped(JSON.stringify(value), 60)}.`);
}

/** A wrong value is an error. An unknown name is only a warning, so that a file shared with a later release still loads. */
export function layerFromObject(source: unknown, place: string, trusted: boolean): Layer {
  if (source === undefined) return { values: {}, warnings: [] };
  if (!isObject(source)) throw new UserError(`${place}: the settings must be an object, such as {"mode": "tidy"}.`);
  const { $schema: _schema, version = SETTINGS_VERSION, ...given } = source;
  if (version !== SETTINGS_VERSION) {
    throw new UserError(
      `${place}: version must be ${SETTINGS_VERSION}, not ${JSON.stringify(version)}. Update Spillway.`,
    );
  }
  const values: Record<string, unknown> = {};
  const warnings: string[] = [];
  for (const [name, value] of flattened(given)) {
    if (!isSettingName(name)) {
      const shown = clipped(name, 60);
      warnings.push(`${place}: there is no setting "${shown}". Did you mean "${closest(shown, SETTING_NAMES)}"?`);
    } else if (!trusted && SETTINGS[name].userOnly) {
      warnings.push(`${place}: a project cannot set ${name}, so it was ignored. Set it in your own config.json.`);
    } else values[name] = checked(name, value, `${place}: ${name}`);
  }
  return { values, warnings };
}

const SWITCH_WORDS: Record<string, boolean> = { true: true, 1: true, false: false, 0: false };

function typedValue(name: SettingName, text: string): unknown {
  const { fallback } = SETTINGS[name];
  if (typeof fallback === 'boolean') return SWITCH_WORDS[text.toLowerCase()] ?? text;
  return typeof fallback === 'number' && !Number.isNaN(Number(text)) ? Number(text) : text;
}

export function layerFromVariables(env: NodeJS.ProcessEnv): Layer {
  const values: Record<string, unknown> = {};
  for (const name of SETTING_NAMES) {
    const variable = variableOf(name);
    const text = env[variable]?.trim();
    if (text) values[name] = checked(name, typedValue(name, text), variable);
  }
  return { values, warnings: [] };
}
