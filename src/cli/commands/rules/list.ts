import { Command } from 'clipanion';
import { clipped } from '../../../core/lines.ts';
import { outputRules, projectRulesFolder, type RuleEntry, userRulesFolder } from '../../../rules/output-rules.ts';
import { ruleWidenings } from '../../../store/back-off.ts';
import { GROUPS, ReportCommand } from '../../command.ts';
import { table } from '../../table.ts';

const NEXT_STEPS = {
  untrusted: 'Not in use. Read it, then run `spillway rules trust`.',
  invalid: 'Not in use. Run `spillway rules check`.',
};

function aboutOf(entry: RuleEntry): string {
  return 'rule' in entry ? clipped(entry.rule.about ?? '', 200) : NEXT_STEPS[entry.state];
}

export class RulesListCommand extends ReportCommand {
  static override paths = [['rules', 'list']];
  static override usage = Command.Usage({
    category: GROUPS.try,
    description: 'List the rules that recognise tools’ output',
    examples: [['Built-in, yours and this project’s', '$0 rules list']],
  });

  async execute(): Promise<void> {
    const runtime = this.openRuntime();
    const widenings = new Map(Object.entries(ruleWidenings(runtime)));
    const rules = outputRules(runtime).map((entry) => {
      const { name, layer, state, path } = entry;
      return { name, layer, state, about: aboutOf(entry), path: path ?? null, widening: widenings.get(name) ?? 1 };
    });
    this.report(rules, () => {
      const rows = rules.map(({ name, layer, state, about }) => [name, layer, state, clipped(about, 70)]);
      return [
        table(['rule', 'layer', 'state', 'about'], rows),
        '',
        ...[...widenings].map(([rule, factor]) => `Previews by ${rule} are widened ${factor}× in this project.`),
        `Your rules go in ${userRulesFolder(runtime)}, and this project’s in ${projectRulesFolder(runtime)}.`,
      ].join('\n');
    });
  }
}
