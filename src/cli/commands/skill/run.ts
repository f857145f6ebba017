import { Command, Option } from 'clipanion';
import { findSkill } from '../../../skills/catalogue.ts';
import { fillTemplate, parseAssignments, variablesOf } from '../../../skills/template.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';

export class SkillRunCommand extends NamespaceCommand {
  static override paths = [['skill', 'run']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Print a skill with its variables filled in',
    examples: [['A built-in skill', '$0 skill run debug symptom="500 on /orders"']],
  });

  name = Option.String();
  assignments = Option.Rest({ name: 'name=value' });

  async execute(): Promise<void> {
    const { name, body } = findSkill(this.openScoped(), this.name);
    const values = parseAssignments(this.assignments);
    const variables = new Set(variablesOf(body));
    const unused = [...values.keys()].filter((key) => !variables.has(key));
    if (unused.length > 0) this.context.stderr.write(`Skill ${name} does not use ${unused.join(', ')}.\n`);
    const text = fillTemplate(body, values);
    this.report({ name, text }, () => text);
  }
}
