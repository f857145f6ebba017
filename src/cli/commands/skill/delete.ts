import { Command, Option } from 'clipanion';
import { UserError } from '../../../core/user-error.ts';
import { findSkill } from '../../../skills/catalogue.ts';
import { deleteSkill } from '../../../skills/store.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';

const WHY_NOT = {
  project: 'belongs to this project. Delete it without --user.',
  user: 'is shared by every project. Delete it with --user.',
  'built-in': 'is built in and costs nothing until it is run. Add a skill of that name to replace it.',
};

export class SkillDeleteCommand extends NamespaceCommand {
  static override paths = [['skill', 'delete']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Delete a skill',
    examples: [['One of this project’s', '$0 skill delete release']],
  });

  name = Option.String();
  user = Option.Boolean('--user', false, { description: 'Delete the one that every project shares.' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    if (!deleteSkill(runtime, this.user ? 'user' : 'project', this.name)) {
      throw new UserError(`Skill ${this.name} ${WHY_NOT[findSkill(runtime, this.name).scope]}`);
    }
    this.report({ deleted: this.name }, () => `Deleted skill ${this.name}.`);
  }
}
