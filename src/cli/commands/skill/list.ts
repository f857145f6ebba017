import { Command } from 'clipanion';
import { clipped } from '../../../core/lines.ts';
import { runnableSkills } from '../../../skills/catalogue.ts';
import { variablesOf } from '../../../skills/template.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';
import { table } from '../../table.ts';

export class SkillListCommand extends NamespaceCommand {
  static override paths = [['skill', 'list']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'List your skills and the built-in ones',
    examples: [['With their templates', '$0 skill list --json']],
  });

  async execute(): Promise<void> {
    const skills = runnableSkills(this.openScoped()).map((skill) => ({ ...skill, variables: variablesOf(skill.body) }));
    this.report(skills, () =>
      table(
        ['name', 'scope', 'variables', 'description'],
        skills.map(({ name, scope, variables, description, body }) => [
          name,
          scope,
          clipped(variables.join(', '), 40),
          clipped(description || body, 80),
        ]),
      ),
    );
  }
}
