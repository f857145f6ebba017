import { closest } from 'fastest-levenshtein';
import { clipped } from '../core/lines.ts';
import { messageOf, UserError } from '../core/user-error.ts';
import { SETTING_NAMES, SETTINGS, type SettingName, type Settings, variableOf } from './schema.ts';
import { NO_LIMIT, type Setting } from './setting.ts';

/** The settings that one source gives, and what it gave that was set aside. */
export interface Layer {
  values: Partial<Settings>;
  warnings: string[];
  /** One of the warnings is of a wrong value, or of a file that cannot be read. */
  isWrong?: boolean;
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

const ON = /^(?:true|on|yes|1)$/i;
const OFF = /^(?:false|off|no|0)$/i;

/** A list is typed as JSON, or with commas between its entries. Broken JSON stays text, which the schema refuses. */
function typedList(text: string): unknown {
  if (!text.startsWith('[')) return text.split(',').flatMap((entry) => entry.trim() || []);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function typedValue(name: SettingName, text: string): unknown {
  const { fallback } = SETTINGS[name];
  if (Array.isArray(fallback)) return typedList(text);
  if (typeof fallback === 'boolean') return ON.test(text) || (OFF.test(text) ? false : text);
  return typeof fallback === 'number' && text !== '' && !Number.isNaN(Number(text)) ? Number(text) : text;
}

/** A value from a file, a variable or the command line, where `"5"` is as good as `5`. An error calls it `label`. */
export function checkedValue(name: SettingName, given: unknown, label: string): unknown {
  const { schema, expects } = SETTINGS[name];
  const value = typeof given === 'string' ? typedValue(name, given.trim()) : given;
  if (schema().safeParse(value).success) return value;
  throw new UserError(`${label} must be ${expects}, not ${clipped(JSON.stringify(value), 60)}.`);
}

/** Why a project may not give this value, where the user's own settings give `current`. */
export function whyNotForProject(name: SettingName, value: unknown, current: unknown): string | undefined {
  const { userOnly, less }: Setting<unknown> = SETTINGS[name];
  if (userOnly) return `A project cannot set ${name}.`;
  if (!less || value === current || less.indexOf(value) > less.indexOf(current)) return undefined;
  return `A project can only turn ${name} down, to ${less.join(' or ')}.`;
}

/** A wrong value gives way to the sources before it, unless they might do more than it was meant to allow. */
function addValue(layer: Layer, name: SettingName, given: unknown, label: string, usersOwn?: Settings): void {
  const { safest, userOnly }: Setting<unknown> = SETTINGS[name];
  let value = safest;
  try {
    value = usersOwn && userOnly ? given : checkedValue(name, given, label);
  } catch (error) {
    const shown = safest === NO_LIMIT ? 'no limit' : JSON.stringify(safest);
    const meanwhile = safest === undefined ? 'It is ignored' : `It counts as ${shown}`;
    layer.warnings.push(`${messageOf(error)} ${meanwhile} until that is mended.`);
    layer.isWrong = true;
    if (safest === undefined) return;
  }
  const refusal = usersOwn && whyNotForProject(name, value, usersOwn[name]);
  if (refusal) layer.warnings.push(`${label} was ignored. ${refusal} Set it in your own config.json.`);
  else Object.assign(layer.values, { [name]: value });
}

/** A source that cannot be read may have turned anything off, so all that it could have set is at its safest. */
function unreadable(cause: string, isProject: boolean): Layer {
  const values = SETTING_NAMES.flatMap((name) => {
    const { safest, userOnly } = SETTINGS[name];
    return safest === undefined || (isProject && userOnly) ? [] : [[name, safest]];
  });
  const warnings = [`${cause} Spillway is off until that is mended.`];
  return { values: Object.fromEntries(values), warnings, isWrong: true };
}

/** Never throws. `usersOwn` is given for a project's file, which may only ask for less than they do. */
export function layerFrom(read: () => unknown, place: string, usersOwn?: Settings): Layer {
  const layer: Layer = { values: {}, warnings: [] };
  try {
    for (const { keys, value } of entriesOf(read(), place)) {
      const name = keys.join('.');
      if (isSettingName(name)) addValue(layer, name, value, `${place}: ${name}`, usersOwn);
      else layer.warnings.push(`${place}: there is ${nearestSetting(name)}`);
    }
    return layer;
  } catch (error) {
    return unreadable(messageOf(error), usersOwn !== undefined);
  }
}

export function layerFromVariables(env: NodeJS.ProcessEnv): Layer {
  const layer: Layer = { values: {}, warnings: [] };
  for (const name of SETTING_NAMES) {
    const variable = variableOf(name);
    if (env[variable]?.trim()) addValue(layer, name, env[variable], variable);
  }
  return layer;
}
