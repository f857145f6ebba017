import { Command } from 'clipanion';
import { SETTING_NAMES, SETTINGS } from '../../config/schema.ts';
import { GROUPS, ReportCommand } from '../command.ts';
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
