import { Command, Option } from 'clipanion';
import type { HostSetup } from '../../core/host.ts';
import { messageOf, UserError } from '../../core/user-error.ts';
import { GROUPS, ReportCommand } from '../command.ts';
import { chosenHosts, type Host, installableHosts, setupContext } from '../hosts.ts';
import { offerAuto } from '../offer-auto.ts';

abstract class SetupCommand extends ReportCommand {
  host = Option.String({ name: 'host', required: false });

  /** Acts on each host in turn; one that fails does not stop the others. Gives the exit status. */
  protected async forEachHost(
    hosts: readonly Host[],
    act: (setup: HostSetup) => string[] | Promise<string[]>,
  ): Promise<number> {
    const outcomes: { host: string; ok: boolean; messages: string[] }[] = [];
    for (const { name, setup } of hosts) {
      try {
        outcomes.push({ host: name, ok: true, messages: await act(setup) });
      } catch (error) {
        this.context.stderr.write(`${name}: ${messageOf(error)}\n`);
        outcomes.push({ host: name, ok: false, messages: [messageOf(error)] });
      }
    }
    const done = outcomes.filter(({ ok }) => ok).map(({ host, messages }) => `${host}: ${messages.join('\n  ')}`);
    if (this.json || done.length > 0) this.report(outcomes, () => done.join('\n'));
    return done.length === hosts.length ? 0 : 1;
  }
}

export class InstallCommand extends SetupCommand {
  static override paths = [['install']];
  static override usage = Command.Usage({
    category: GROUPS.setUp,
    description: 'Add Spillway to a coding agent, or to every one found',
    details: 'Installing twice is harmless. Hosts: $HOSTS.',
    examples: [['For Claude Code', '$0 install claude-code']],
  });

  async execute(): Promise<number> {
    const context = setupContext(this.context);
    const hosts = await chosenHosts(this.context, this.host, (setup) => setup.isPresent(context));
    if (hosts.length === 0)
      throw new UserError(
        `Found no coding agent. Name one: spillway install ${installableHosts(this.context.hosts).join('|')}`,
      );
    const status = await this.forEachHost(hosts, (setup) => setup.install(context));
    const installed = status === 0 ? hosts.map(({ name }) => name) : [];
    const offer = this.json ? '' : await offerAuto(this.context, this.openRuntime(), installed);
    if (offer) this.print(`\n${offer}`);
    return status;
  }
}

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
    const hosts = await chosenHosts(this.context, this.host, (setup) => setup.isInstalled(context));
    if (hosts.length > 0) return this.forEachHost(hosts, (setup) => setup.uninstall(context));
    this.report([], () => 'Spillway is not installed in any coding agent.');
    return 0;
  }
}
