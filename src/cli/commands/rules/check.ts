import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { checkRule } from '../../../rules/output-check.ts';
import { outputRules, readRule } from '../../../rules/output-rules.ts';
import { GROUPS, ReportCommand } from '../../command.ts';

export class RulesCheckCommand extends ReportCommand {
  static override paths = [['rules', 'check']];
  static override usage = Command.Usage({
    category: GROUPS.try,
    description: 'Validate rules and run their examples',
    examples: [
      ['Every rule in use', '$0 rules check'],
      ['One file', '$0 rules check .spillway/rules/output/deploy.json'],
    ],
  });

  files = Option.Rest({ name: 'file' });

  async execute(): Promise<number> {
    const runtime = this.openRuntime();
    const named = this.files.map((file) => readRule(resolve(runtime.cwd, file), 'user'));
    const entries = named.length > 0 ? named : outputRules(runtime);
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
