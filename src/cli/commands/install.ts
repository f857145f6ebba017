import { Command } from 'clipanion';
import { UserError } from '../../core/user-error.ts';
import { GROUPS } from '../command.ts';
import { chosenHosts, HOST_NAMES, setupContext } from '../hosts.ts';
import { SetupCommand } from '../setup-command.ts';

export class InstallCommand extends SetupCommand {
  static override paths = [['install']];
  static override usage = Command.Usage({
    category: GROUPS.setUp,
    description: 'Add Spillway to a coding agent, or to every one found',
    details: `Hosts: ${HOST_NAMES.join(', ')}. Installing twice is harmless.`,
    examples: [['For Claude Code', '$0 install claude-code']],
  });

  async execute(): Promise<number> {
    const context = setupContext(this.context);
    const hosts = chosenHosts(this.host, (setup) => setup.isPresent(context));
    if (hosts.length === 0)
      throw new UserError(`Found no coding agent. Name one: spillway install ${HOST_NAMES.join('|')}`);
    return this.forEachHost(hosts, (setup) => setup.install(context));
  }
}
