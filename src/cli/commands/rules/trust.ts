import { Command, Option } from 'clipanion';
import type { Runtime } from '../../../config/runtime.ts';
import { UserError } from '../../../core/user-error.ts';
import { checkRule } from '../../../rules/output-check.ts';
import { projectRulePaths, projectRulesFolder, readRule } from '../../../rules/output-rules.ts';
import { revokeTrust, type TrustedFile, trustTexts } from '../../../rules/output-trust.ts';
import { GROUPS, ReportCommand } from '../../command.ts';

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
  static override paths = [['rules', 'trust']];
  static override usage = Command.Usage({
    category: GROUPS.try,
    description: 'Let this project’s own rules run, as they are now',
    details: 'A rule decides which lines a model sees, so read it first. Once changed, it must be trusted again.',
    examples: [
      ['After reading them', '$0 rules trust'],
      ['Take it back', '$0 rules trust --revoke'],
    ],
  });

  revoke = Option.Boolean('--revoke', false, { description: 'Stop using this project’s rules.' });

  async execute(): Promise<void> {
    const runtime = this.openRuntime();
    if (this.revoke) revokeTrust(runtime);
    const trusted = this.revoke ? [] : trustProjectRules(runtime);
    this.report({ trusted }, () => {
      if (this.revoke) return 'This project’s rules are no longer trusted.';
      if (trusted.length === 0) return `This project has no rules. They go in ${projectRulesFolder(runtime)}.`;
      return trusted.map((path) => `Trusted ${path}`).join('\n');
    });
  }
}
