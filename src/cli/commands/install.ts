import { join } from 'node:path';
import { Option } from 'clipanion';
import { spillwayHome } from '../../config/home.ts';
import type { HostSetup } from '../../core/host.ts';
import { messageOf, UserError } from '../../core/user-error.ts';
import { namesIn } from '../../store/files.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { ReportCommand, usageOf } from '../command.ts';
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
        this.warn(`${name}: ${messageOf(error)}`);
        outcomes.push({ host: name, ok: false, messages: [messageOf(error)] });
      }
    }
    const done = outcomes.filter(({ ok }) => ok).map(({ host, messages }) => `${host}: ${messages.join('\n  ')}`);
    if (this.json || done.length > 0) this.report(outcomes, () => done.join('\n'));
    return done.length === hosts.length ? 0 : 1;
  }
}

export class InstallCommand extends SetupCommand {
  static override usage = usageOf('install', {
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
    const offer = this.json ? '' : await offerAuto(this.context, this.runtime, installed);
    if (offer) this.print(`\n${offer}`);
    return status;
  }
}

function leftBehind(folder: string): string[] {
  return [
    'A session that you resume keeps its previews, which start with "[spillway ID:".',
    `Their text stays in ${join(folder, 'ID.json')}, but the agent has lost its tool to fetch it, and nothing stops it from writing a preview or a mask into a file.`,
    'To keep those two and nothing else, install again and run: spillway settings set enabled false',
  ];
}

export class UninstallCommand extends SetupCommand {
  static override usage = usageOf('uninstall', {
    description: 'Take Spillway out of a coding agent, or out of all',
    details: 'Your artifacts, memories and figures stay in `~/.spillway`, which you may delete.',
    examples: [['From Claude Code', '$0 uninstall claude-code']],
  });

  async execute(): Promise<number> {
    const context = setupContext(this.context);
    const hosts = await chosenHosts(this.context, this.host, (setup) => setup.isInstalled(context));
    const folder = artifactsFolder(spillwayHome(context.env));
    const uninstall = async (setup: HostSetup): Promise<string[]> => {
      const leavesPreviews = setup.isInstalled(context) && namesIn(folder).length > 0;
      return [...(await setup.uninstall(context)), ...(leavesPreviews ? leftBehind(folder) : [])];
    };
    if (hosts.length > 0) return this.forEachHost(hosts, uninstall);
    this.report([], () => 'Spillway is not installed in any coding agent.');
    return 0;
  }
}
