import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { readUserText } from '../../config/user-file.ts';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { addSkill, MAX_SKILL_CHARS } from '../../skills/add-skill.ts';
import { findSkill, runnableSkills } from '../../skills/catalogue.ts';
import { deleteSkill } from '../../skills/store.ts';
import { fillTemplate, parseAssignments, variablesOf } from '../../skills/template.ts';
import { GROUPS, NamespaceCommand } from '../command.ts';
import { readStdin } from '../stdin.ts';
import { table } from '../table.ts';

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
    const { parseSkillFile } = await import('../../skills/skill-file.ts');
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
