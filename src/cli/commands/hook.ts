import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Command, Option } from 'clipanion';
import { GROUPS, SpillwayCommand } from '../command.ts';
import { pluginRoot } from '../plugin-root.ts';

export class HookCommand extends SpillwayCommand {
  static override paths = [['hook']];
  static override usage = Command.Usage({
    category: GROUPS.hosts,
    description: 'Answer one hook payload on stdin',
    details: 'It always exits 0, and prints nothing when the host should carry on. `spillway doctor` shows any fault.',
    examples: [['Replay a saved payload', '$0 hook claude-code < payload.json']],
  });

  host = Option.String({ name: 'host' });

  async execute(): Promise<void> {
    spawnSync(process.execPath, [join(pluginRoot(), 'dist', 'hook.cjs'), this.host], { stdio: 'inherit' });
  }
}
