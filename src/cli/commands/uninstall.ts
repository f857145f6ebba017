import { Command } from 'clipanion';
import { GROUPS } from '../command.ts';
import { chosenHosts, setupContext } from '../hosts.ts';
import { SetupCommand } from '../setup-command.ts';

export class UninstallCommand extends SetupCommand {
  static override paths = [['uninstall']];
  static override usage = Command.Usage({
    category: GROUPS.setUp,
    description: 'Take Spillway out of a coding agent, or out of all',
    details: 'Your artifacts, memories and figures stay in `~/.spillway`, which you may delete.',
    examples: [['From Claude Code', '$0 uninstall claude-code']],
  });

  async execute(): Promise<number> {
    const context = setupContext(this.context);
    const hosts = chosenHosts(this.host, (setup) => setup.isInstalled(context));
    if (hosts.length > 0) return this.forEachHost(hosts, (setup) => setup.uninstall(context));
    this.report([], () => 'Spillway is not installed in any coding agent.');
    return 0;
  }
}
