import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { readUserText } from '../../../config/user-file.ts';
import { UserError } from '../../../core/user-error.ts';
import { addSkill, MAX_SKILL_CHARS } from '../../../skills/add-skill.ts';
import { variablesOf } from '../../../skills/template.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';
import { readStdin } from '../../stdin.ts';

const MAX_SKILL_BYTES = MAX_SKILL_CHARS * 4;

export class SkillAddCommand extends NamespaceCommand {
  static override paths = [['skill', 'add']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Save a prompt template with {{variables}}',
    examples: [
      ['From a SKILL.md or any text file', '$0 skill add release --file SKILL.md'],
      ['Typed out', "$0 skill add port --template 'Port {{file}} to {{language}}' -d 'Port one file'"],
    ],
  });

  name = Option.String();
  file = Option.String('-f,--file', { description: 'Read the template from this file.' });
  template = Option.String('--template', { description: 'The template itself.' });
  stdin = Option.Boolean('--stdin', false, { description: 'Read the template from standard input.' });
  description = Option.String('-d,--description', { description: 'What it is for; prompts are matched against this.' });
  user = Option.Boolean('--user', false, { description: 'Save it for every project.' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    const { parseSkillFile } = await import('../../../skills/skill-file.ts');
    const { body, description } = parseSkillFile(await this.source(), this.file ?? 'The template');
    const { skill, masked } = addSkill(runtime, {
      name: this.name,
      description: this.description ?? description ?? '',
      body,
      scope: this.user ? 'user' : 'project',
    });
    const variables = variablesOf(skill.body);
    this.report({ ...skill, variables }, () => {
      const run = [skill.name, ...variables.map((variable) => `${variable}=…`)].join(' ');
      return `Saved skill ${skill.name}${masked > 0 ? ', with its secrets masked' : ''}. Run it: spillway skill run ${run}`;
    });
  }

  private async source(): Promise<string> {
    if ([this.file !== undefined, this.template !== undefined, this.stdin].filter(Boolean).length !== 1) {
      throw new UserError('Give the template in one way: --file PATH, --template TEXT or --stdin.');
    }
    if (this.file !== undefined) return readUserText(resolve(this.context.cwd, this.file), MAX_SKILL_BYTES);
    return this.template ?? readStdin(this.context.stdin, MAX_SKILL_BYTES);
  }
}
