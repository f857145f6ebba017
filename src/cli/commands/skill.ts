import { existsSync } from 'node:fs';
import { isAbsolute, parse, relative, resolve } from 'node:path';
import { Option } from 'clipanion';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { addSkill, MAX_SKILL_CHARS } from '../../skills/add-skill.ts';
import { findSkill, runnableSkills } from '../../skills/catalogue.ts';
import type { SkillFile } from '../../skills/skill-file.ts';
import { skillShelf, withFolderNote } from '../../skills/store.ts';
import { fillTemplate, parseAssignments, requiredVariables, variablesOf } from '../../skills/template.ts';
import { NamespaceCommand, usageOf } from '../command.ts';
import { readStdin } from '../stdin.ts';
import { table } from '../table.ts';

const MAX_SKILL_BYTES = MAX_SKILL_CHARS * 4;

export class SkillAddCommand extends NamespaceCommand {
  static override usage = usageOf('skill add', {
    description: 'Save a prompt template with {{variables}}',
    details: `
      \`{{name}}\` is the only syntax, and a name holds no dot, so a workflow’s \`{{ github.ref }}\` is plain text. So
      is \`{{ name }}\` with spaces, inside code. Secrets in a template are masked, so pass them as variables.

      A skill in the Agent Skills format runs as it is: a placeholder is filled only if you give it a value. Its name
      and description are taken from the front matter. Its other files are not copied, so leave them in place.

      Adding a name again replaces that skill. A project’s skill hides a user-wide one, which hides a built-in one. A
      name has up to 128 letters, digits and \`._:-\`, and a template up to 200,000 characters of UTF-8.
    `,
    examples: [
      ['A folder in the Agent Skills format, under its own name', '$0 skill add ./skills/pdf'],
      ['From a SKILL.md or any text file', '$0 skill add release --file SKILL.md'],
      ['Typed out', "$0 skill add port --template 'Port {{file}} to {{language}}' -d 'Port one file'"],
    ],
  });

  name = Option.String();
  file = Option.String('-f,--file', { description: 'Read the template from this file, or from this skill’s folder.' });
  template = Option.String('--template', { description: 'The template itself.' });
  stdin = Option.Boolean('--stdin', false, { description: 'Read the template from standard input.' });
  description = Option.String('-d,--description', { description: 'What it is for; prompts are matched against this.' });
  user = Option.Boolean('--user', false, { description: 'Save it for every project.' });

  async execute(): Promise<void> {
    const ways = [this.file !== undefined, this.template !== undefined, this.stdin].filter(Boolean).length;
    const isNamedByPath = ways === 0 && existsSync(resolve(this.context.cwd, this.name));
    if (ways !== 1 && !isNamedByPath) {
      throw new UserError(
        'Give a skill’s folder, or the template in one way: --file PATH, --template TEXT or --stdin.',
      );
    }
    const { name, description, folder, ...read } = await this.source(isNamedByPath ? this.name : this.file);
    // A path from the root still holds after the project moves.
    const inProject = folder && relative(this.runtime.project.root, folder);
    const isInside = inProject && !this.user && !inProject.startsWith('..') && !isAbsolute(inProject);
    const { skill, masked } = addSkill(this.runtime, {
      isAgentSkill: name !== undefined || undefined,
      ...read,
      name: isNamedByPath ? (name ?? parse(this.name).name) : this.name,
      description: this.description ?? description ?? '',
      folder: isInside ? inProject : folder,
      scope: this.user ? 'user' : 'project',
    });
    const variables = variablesOf(skill.body);
    this.report({ ...skill, variables }, () => {
      const run = [skill.name, ...requiredVariables(skill).map((variable) => `${variable}=…`)].join(' ');
      return `Saved skill ${skill.name}${masked > 0 ? ', with its secrets masked' : ''}. Run it: spillway skill run ${run}`;
    });
  }

  private async source(path: string | undefined): Promise<SkillFile & { folder?: string }> {
    const { parseSkillFile, readSkillFile } = await import('../../skills/skill-file.ts');
    if (path !== undefined) return readSkillFile(resolve(this.context.cwd, path), MAX_SKILL_BYTES);
    return parseSkillFile(this.template ?? (await readStdin(this.context.stdin, MAX_SKILL_BYTES)), 'The template');
  }
}

const WHY_NOT = {
  project: 'belongs to this project. Delete it without --user.',
  user: 'is shared by every project. Delete it with --user.',
  'built-in': 'is built in and costs nothing until it is run. Add a skill of that name to replace it.',
};

export class SkillDeleteCommand extends NamespaceCommand {
  static override usage = usageOf('skill delete', {
    description: 'Delete a skill',
    examples: [['One of this project’s', '$0 skill delete release']],
  });

  name = Option.String();
  user = Option.Boolean('--user', false, { description: 'Delete the one that every project shares.' });

  async execute(): Promise<void> {
    if (!skillShelf(this.runtime, this.user ? 'user' : 'project').remove(this.name)) {
      throw new UserError(`Skill ${this.name} ${WHY_NOT[findSkill(this.runtime, this.name).scope]}`);
    }
    this.report({ deleted: this.name }, () => `Deleted skill ${this.name}.`);
  }
}

export class SkillListCommand extends NamespaceCommand {
  static override usage = usageOf('skill list', {
    description: 'List your skills and the built-in ones',
    examples: [['With their templates', '$0 skill list --json']],
  });

  async execute(): Promise<void> {
    const skills = runnableSkills(this.runtime).map((skill) => ({ ...skill, variables: variablesOf(skill.body) }));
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
  static override usage = usageOf('skill run', {
    description: 'Print a skill with its variables filled in',
    details: `
      Values go in once, and are never expanded. Built-in skills run only by name, and are never added to a prompt.
    `,
    examples: [['A built-in skill', '$0 skill run debug symptom="500 on /orders"']],
  });

  name = Option.String();
  assignments = Option.Rest({ name: 'name=value' });

  async execute(): Promise<void> {
    const skill = findSkill(this.runtime, this.name);
    const { name, body } = skill;
    const values = parseAssignments(this.assignments);
    const variables = new Set(variablesOf(body));
    const unused = [...values.keys()].filter((key) => !variables.has(key));
    if (unused.length > 0) this.warn(`Skill ${name} does not use ${unused.join(', ')}.`);
    const text = withFolderNote(this.runtime, skill, fillTemplate(body, values, requiredVariables(skill)));
    this.report({ name, text }, () => text);
  }
}
