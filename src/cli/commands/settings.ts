import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command, Option } from 'clipanion';
import { spillwayHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';
import { PROJECT_SETTINGS_FILE, USER_SETTINGS_FILE } from '../../config/runtime.ts';
import { SETTING_NAMES, SETTINGS } from '../../config/schema.ts';
import { OWNER_ONLY_FILE, writeAtomically } from '../../store/files.ts';
import { GROUPS, pluginRoot, ReportCommand } from '../command.ts';
import { table } from '../table.ts';

export class SettingsCommand extends ReportCommand {
  static override paths = [['settings']];
  static override usage = Command.Usage({
    category: GROUPS.setUp,
    description: 'Show the settings in force here',
    examples: [['As JSON', '$0 settings --json']],
  });

  async execute(): Promise<void> {
    const { settings } = this.openRuntime();
    const rows = SETTING_NAMES.map((name) => {
      const { fallback, about } = SETTINGS[name];
      return [name, `${settings[name]}${settings[name] === fallback ? '' : ' (set)'}`, about];
    });
    this.report(settings, () => table(['setting', 'value', 'meaning'], rows));
  }
}

const SHARED_FILE = 0o644;
const STARTER_SETTINGS = ['enabled', 'mode'] as const;

export class InitCommand extends ReportCommand {
  static override paths = [['init']];
  static override usage = Command.Usage({
    category: GROUPS.setUp,
    description: 'Write a settings file for this project, or for you',
    details: 'Spillway needs no settings. A file that is already there is left alone.',
    examples: [['Your own settings, for every project', '$0 init --user']],
  });

  user = Option.Boolean('--user', false, { description: 'Write config.json in Spillway’s home.' });

  async execute(): Promise<void> {
    const { cwd, env } = this.context;
    const path = this.user
      ? join(spillwayHome(env), USER_SETTINGS_FILE)
      : join(projectAt(cwd).root, PROJECT_SETTINGS_FILE);
    const created = !existsSync(path);
    // A project's file is shared, so it names no path of this machine and overrides none of a teammate's own settings.
    const personal = {
      $schema: pathToFileURL(join(pluginRoot(), 'settings.schema.json')).href,
      ...Object.fromEntries(STARTER_SETTINGS.map((name) => [name, SETTINGS[name].fallback])),
    };
    const content = `${JSON.stringify({ version: 1, ...(this.user && personal) }, null, 2)}\n`;
    if (created) writeAtomically(path, content, this.user ? OWNER_ONLY_FILE : SHARED_FILE);
    this.report(
      { path, created },
      () => `${created ? 'Wrote' : 'Left the existing'} ${path}. See the settings with: spillway settings`,
    );
  }
}
