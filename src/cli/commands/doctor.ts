import { resolve } from 'node:path';
import { Option } from 'clipanion';
import { rebuildRollup } from '../../analytics/savings/rollup.ts';
import { repairStore } from '../../artifacts/check-store.ts';
import { spillwayHome } from '../../config/home.ts';
import { openRuntime, type Runtime } from '../../config/runtime.ts';
import type { Finding } from '../../core/host.ts';
import { messageOf } from '../../core/user-error.ts';
import { ownNodeFindings } from '../../hosts/kit/installation.ts';
import { ReportCommand, usageOf } from '../command.ts';
import { faultFindings, ruleFindings, settingsFindings, storeFindings } from '../doctor/own-checks.ts';
import { rewriteFindings } from '../doctor/rewrite-checks.ts';
import { chosenHosts, setupContext } from '../hosts.ts';
import { table } from '../table.ts';

/** A check that fails is a finding too, and the others still run. */
async function attempt(topic: string, check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [{ level: 'problem', topic, detail: messageOf(error) }];
  }
}

function repair(runtime: Runtime): Finding[] {
  const restored = repairStore(runtime.home);
  rebuildRollup(runtime);
  return [{ level: 'ok', topic: 'fix', detail: `index rows restored: ${restored}; stats.json was rebuilt` }];
}

export class DoctorCommand extends ReportCommand {
  static override usage = usageOf('doctor', {
    description: 'Say what is active, what is not, and why',
    details: 'It exits 1 when it finds a problem.',
    examples: [
      ['Everything', '$0 doctor'],
      ['Fail a CI job that would run without Spillway', '$0 doctor claude-code --require'],
      ['Rebuild damaged indexes and totals', '$0 doctor --fix'],
    ],
  });

  host = Option.String({ name: 'host', required: false });
  fix = Option.Boolean('--fix', false, { description: 'Rebuild whatever can be derived.' });
  require = Option.Boolean('--require', false, { description: 'Also exit 1 if Spillway is not installed, or is off.' });
  pluginDir = Option.String('--plugin-dir', { description: 'The folder that Claude Code is given with this flag.' });

  /** What it is for Spillway to be absent or off. */
  private get absence(): Finding['level'] {
    return this.require ? 'problem' : 'limited';
  }

  async execute(): Promise<number> {
    const { cwd, env } = this.context;
    const home = spillwayHome(env);
    const hosts = await this.hostFindings();
    const findings = [
      ...ownNodeFindings(),
      ...(await attempt('settings', () => {
        const runtime = openRuntime(cwd, env);
        return [...settingsFindings(runtime, this.absence), ...rewriteFindings(runtime), ...ruleFindings(runtime)];
      })),
      ...(this.fix ? await attempt('fix', () => repair(openRuntime(cwd, env))) : []),
      ...(await attempt('store', () => storeFindings(home))),
      ...hosts,
      ...(await attempt('faults', () => faultFindings(home, Date.now()))),
    ];
    const ok = findings.every(({ level }) => level !== 'problem');
    const rows = findings.map(({ level, topic, detail }) => [level, topic, detail]);
    this.report({ ok, findings }, () => table(['state', 'part', 'detail'], rows));
    return ok ? 0 : 1;
  }

  private async hostFindings(): Promise<Finding[]> {
    const context = {
      ...setupContext(this.context),
      pluginDir: this.pluginDir && resolve(this.context.cwd, this.pluginDir),
    };
    const findings: Finding[] = [];
    for (const { name, setup } of await chosenHosts(this.context, this.host, (each) => each.isPresent(context))) {
      const missing: Finding = {
        level: this.absence,
        topic: 'plugin',
        detail: `not installed. Run: spillway install ${name}`,
      };
      const found = await attempt('settings', () => (setup.isInstalled(context) ? setup.check(context) : [missing]));
      findings.push(...found.map((finding) => ({ ...finding, topic: `${name} ${finding.topic}` })));
    }
    return findings.length > 0
      ? findings
      : [{ level: this.absence, topic: 'hosts', detail: 'no coding agent was found' }];
  }
}
