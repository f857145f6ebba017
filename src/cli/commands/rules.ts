import { resolve } from 'node:path';
import { Option } from 'clipanion';
import type { Runtime } from '../../config/runtime.ts';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { checkRule } from '../../rules/output-check.ts';
import {
  outputRules,
  projectRulePaths,
  projectRulesFolder,
  type RuleEntry,
  readRule,
  userRulesFolder,
} from '../../rules/output-rules.ts';
import { revokeTrust, type TrustedFile, trustTexts } from '../../rules/output-trust.ts';
import { ReportCommand, usageOf } from '../command.ts';
import { table } from '../table.ts';

const NEXT_STEPS = {
  untrusted: 'Not in use. Read it, then run `spillway rules trust`.',
  invalid: 'Not in use. Run `spillway rules check`.',
};

function aboutOf(entry: RuleEntry): string {
  return 'rule' in entry ? clipped(entry.rule.about ?? '', 200) : NEXT_STEPS[entry.state];
}

export class RulesListCommand extends ReportCommand {
  static override usage = usageOf('rules list', {
    description: 'List the rules that recognise tools’ output',
    examples: [['Built-in, yours and this project’s', '$0 rules list']],
  });

  async execute(): Promise<void> {
    const rules = outputRules(this.runtime).map((entry) => {
      const { name, layer, state, path } = entry;
      return { name, layer, state, about: aboutOf(entry), path: path ?? null };
    });
    this.report(rules, () => {
      const rows = rules.map(({ name, layer, state, about }) => [name, layer, state, clipped(about, 70)]);
      return [
        table(['rule', 'layer', 'state', 'about'], rows),
        '',
        `Your rules go in ${userRulesFolder(this.runtime)}, and this project’s in ${projectRulesFolder(this.runtime)}.`,
      ].join('\n');
    });
  }
}

export class RulesCheckCommand extends ReportCommand {
  static override usage = usageOf('rules check', {
    description: 'Validate rules and run their examples',
    examples: [
      ['Every rule in use', '$0 rules check'],
      ['One file', '$0 rules check .spillway/rules/output/deploy.json'],
    ],
  });

  files = Option.Rest({ name: 'file' });

  async execute(): Promise<number> {
    const named = this.files.map((file) => readRule(resolve(this.runtime.cwd, file), 'user'));
    const entries = named.length > 0 ? named : outputRules(this.runtime);
    const untrusted = entries.flatMap(({ state, path }) => (state === 'untrusted' ? (path ?? []) : []));
    const problems = entries.flatMap(checkRule);
    const checked = entries.length - untrusted.length;
    this.report({ checked, problems, untrusted }, () =>
      [
        ...problems,
        ...untrusted.map((path) => `${path} is not trusted, so it was not checked. Name it to check it.`),
        `Rules checked: ${checked}. Problems: ${problems.length}.`,
      ].join('\n'),
    );
    return problems.length > 0 ? 1 : 0;
  }
}

/** The very texts that were checked are the ones trusted, so a file cannot change in between. */
function trustProjectRules(runtime: Runtime): string[] {
  const files: TrustedFile[] = [];
  const paths = projectRulePaths(runtime);
  const remember = (name: string, text: string): boolean => files.push({ name, text }) > 0;
  const problems = paths.flatMap((path) => checkRule(readRule(path, 'project', remember)));
  if (problems.length > 0) throw new UserError([...problems, 'Nothing was trusted.'].join('\n'));
  if (paths.length > 0) trustTexts(runtime, files);
  return paths;
}

export class RulesTrustCommand extends ReportCommand {
  static override usage = usageOf('rules trust', {
    description: 'Let this project’s own rules run, as they are now',
    details: 'A rule decides which lines a model sees, so read it first. Once changed, it must be trusted again.',
    examples: [
      ['After reading them', '$0 rules trust'],
      ['Take it back', '$0 rules trust --revoke'],
    ],
  });

  revoke = Option.Boolean('--revoke', false, { description: 'Stop using this project’s rules.' });

  async execute(): Promise<void> {
    if (this.revoke) revokeTrust(this.runtime);
    const trusted = this.revoke ? [] : trustProjectRules(this.runtime);
    this.report({ trusted }, () => {
      if (this.revoke) return 'This project’s rules are no longer trusted.';
      if (trusted.length === 0) return `This project has no rules. They go in ${projectRulesFolder(this.runtime)}.`;
      return trusted.map((path) => `Trusted ${path}`).join('\n');
    });
  }
}
