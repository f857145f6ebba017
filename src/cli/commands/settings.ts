import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Option } from 'clipanion';
import type { Runtime } from '../../config/runtime.ts';
import { MAIN_SETTINGS, SETTING_NAMES, SETTINGS, type SettingName, variableOf } from '../../config/schema.ts';
import { pluginRoot, ReportCommand, usageOf } from '../command.ts';
import { createSettingsFile, setSetting, settingsFile, unsetSetting } from '../settings-file.ts';
import { table } from '../table.ts';

const STARTER_SETTINGS = ['enabled', 'mode'] as const;

function settingsText({ settings, userSettings }: Runtime): string {
  const isMain = (name: SettingName): boolean => MAIN_SETTINGS.includes(name) || name in userSettings;
  const tableOf = (names: readonly SettingName[]): string =>
    table(
      ['setting', 'value', 'meaning'],
      names.map((name) => [name, `${settings[name]}${name in userSettings ? ' (set)' : ''}`, SETTINGS[name].about]),
    );
  return [
    'The main settings, and any that you have set:',
    tableOf([...new Set([...MAIN_SETTINGS, ...SETTING_NAMES.filter(isMain)])]),
    'The rest, which seldom need changing:',
    tableOf(SETTING_NAMES.filter((name) => !isMain(name))),
    'To change one: spillway settings set NAME VALUE',
  ].join('\n\n');
}

export class SettingsCommand extends ReportCommand {
  static override usage = usageOf('settings', {
    description: 'Show the settings in force here',
    details: 'Change one with `spillway settings set NAME VALUE`, and undo that with `spillway settings unset NAME`.',
    examples: [['As JSON', '$0 settings --json']],
  });

  async execute(): Promise<void> {
    this.report(this.runtime.settings, () => settingsText(this.runtime));
  }
}

abstract class EditSettingsCommand extends ReportCommand {
  name = Option.String({ name: 'name' });
  project = Option.Boolean('--project', false, { description: 'Use this project’s spillway.config.json.' });

  /** Says what is in force after an edit, unless that is `expected`. */
  protected inForce(expected?: unknown): string[] {
    const { settings, userSettings, env } = this.runtime;
    const name = SETTING_NAMES.find((each) => each === this.name);
    if (!name || JSON.stringify(settings[name]) === JSON.stringify(expected)) return [];
    const file = settingsFile(this.context, !this.project).path;
    const given = env[variableOf(name)]?.trim() ? variableOf(name) : file;
    return [`Here it is ${JSON.stringify(settings[name])}, ${name in userSettings ? `from ${given}` : 'the default'}.`];
  }
}

export class SetSettingCommand extends EditSettingsCommand {
  static override usage = usageOf('settings set', {
    description: 'Change a setting',
    details: 'It checks the value first, and writes your own config.json. Comments and layout in the file are kept.',
    examples: [
      ['Turn Spillway off', '$0 settings set enabled false'],
      ['No pings for anyone in this project', '$0 settings set promptCache.keepWarm false --project'],
    ],
  });

  value = Option.String({ name: 'value' });

  async execute(): Promise<void> {
    const file = settingsFile(this.context, this.project);
    const { name, value } = setSetting(file, this.name, this.value);
    const lines = [`Set ${name} to ${JSON.stringify(value)} in ${file.path}.`, ...this.inForce(value)];
    this.report({ name, value, path: file.path }, () => lines.join('\n'));
  }
}

export class UnsetSettingCommand extends EditSettingsCommand {
  static override usage = usageOf('settings unset', {
    description: 'Take a setting out of your file, or the project’s',
    examples: [['Back to the default', '$0 settings unset maxInlineChars']],
  });

  async execute(): Promise<void> {
    const { name } = this;
    const file = settingsFile(this.context, this.project);
    const removed = unsetSetting(file, name);
    const lines = [
      removed ? `Took ${name} out of ${file.path}.` : `${name} is not in ${file.path}.`,
      ...this.inForce(),
    ];
    this.report({ name, removed, path: file.path }, () => lines.join('\n'));
  }
}

export class InitCommand extends ReportCommand {
  static override usage = usageOf('init', {
    description: 'Write a settings file for this project, or for you',
    details: 'Spillway needs no settings. A file that is already there is left alone.',
    examples: [['Your own settings, for every project', '$0 init --user']],
  });

  user = Option.Boolean('--user', false, { description: 'Write config.json in Spillway’s home.' });

  async execute(): Promise<void> {
    const file = settingsFile(this.context, !this.user);
    // A project's file is shared, so it names no path of this machine and overrides none of a teammate's own settings.
    const personal = {
      $schema: pathToFileURL(join(pluginRoot(), 'settings.schema.json')).href,
      ...Object.fromEntries(STARTER_SETTINGS.map((name) => [name, SETTINGS[name].fallback])),
    };
    const created = createSettingsFile(file, this.user ? personal : {});
    this.report(
      { path: file.path, created },
      () => `${created ? 'Wrote' : 'Left the existing'} ${file.path}. See the settings with: spillway settings`,
    );
  }
}
