import { Option } from 'clipanion';
import type { HostSetup } from '../core/host.ts';
import { messageOf } from '../core/user-error.ts';
import { ReportCommand } from './command.ts';
import type { Host } from './hosts.ts';

export abstract class SetupCommand extends ReportCommand {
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
