import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addSkill } from '../../src/skills/add-skill.ts';
import { findSkill } from '../../src/skills/catalogue.ts';
import { parseSkillFile } from '../../src/skills/skill-file.ts';
import { listSkills } from '../../src/skills/store.ts';
import { fillTemplate, parseAssignments, requiredVariables } from '../../src/skills/template.ts';
import { faultsSince } from '../../src/store/faults.ts';
import { namespaceFolder } from '../../src/store/namespace.ts';
import { sandbox } from '../support/sandbox.js';

const fill = (template, ...assignments) => fillTemplate(template, parseAssignments(assignments));
const add = (runtime, name, body, scope = 'project') => addSkill(runtime, { name, body, description: '', scope });

test('values are put in once and stay text', () => {
  expect(fill('{{a}} {{ b }} {{größe}}', 'a={{b}} $& $1', 'b=x=y', 'größe=')).toBe('{{b}} $& $1 x=y ');
  expect(fill('{{1 + 1}} {{ github.ref }} {{color: red}}')).toBe('{{1 + 1}} {{ github.ref }} {{color: red}}');
});

test('every missing variable is named, and so is an argument with no name', () => {
  expect(() => fill('{{a}} {{constructor}} {{b}} {{b}}', 'a=1')).toThrow('needs a value for constructor, b.');
  expect(() => fill('x', 'words')).toThrow('"words" is not name=value');
});

test.each([
  ['---\nname: x\ndescription: Cut a release\n---\nBody', 'Cut a release'],
  ['\ufeff\r\n--- \r\ndescription: "Cut: a \\"release\\""\r\n---\r\nBody', 'Cut: a "release"'],
  ['---\ndescription: >-\n  Cut a\n  release\nargument-hint: [a] [b]\n---\nBody', 'Cut a release'],
  ['---\n# mine\ndescription: Use when: releasing\n---\nBody', 'Use when: releasing'],
  ['---\n"description" : Cut a release\n---\nBody', 'Cut a release'],
  ['---\nname: x\n---\nBody', undefined],
  ['---\narguments:\n  - name: tag\n    description: The tag\n---\nBody', undefined],
])('reads the front matter of %j', (text, description) => {
  expect(parseSkillFile(text, 'SKILL.md')).toMatchObject({ body: 'Body', description });
});

test.each([
  'Description: Cut',
  ' description: Cut',
  'description = Cut',
  'description\uff1a Cut',
  '- description: Cut',
  '\x1b[32mdescription: Cut\x1b[0m',
])('a description written as %j is named, not dropped', (line) => {
  expect(() => parseSkillFile(`---\nname: x\n${line}\n---\nBody`, 'a.md')).toThrow('description on line 3 cannot');
  expect(() => parseSkillFile(`---\n${line}\n---\nBody`, 'a.md')).toThrow('description on line 2 cannot');
});

test('a leading rule is no front matter, and broken front matter is named', () => {
  expect(parseSkillFile('---\nRead this\n---\nBody', 'a.md').body).toBe('---\nRead this\n---\nBody');
  expect(() => parseSkillFile('---\nname: x\nBody', 'a.md')).toThrow('a.md: the front matter is never closed');
  expect(() => parseSkillFile('---\ndescription: "x\n---\nBody', 'a.md')).toThrow('a.md: the description on line 2');
});

test('a project’s skill hides a user-wide one, which hides a built-in one', () => {
  const box = sandbox();
  expect(findSkill(box.runtime(), 'debug').scope).toBe('built-in');
  expect(listSkills(box.runtime())).toEqual([]);
  add(box.runtime(), 'debug', 'everywhere', 'user');
  add(box.runtime(), 'debug', 'here');
  expect(listSkills(box.runtime()).map(({ body }) => body)).toEqual(['here']);
  expect(findSkill(box.runtime({ namespace: 'other' }), 'debug').body).toBe('everywhere');
  expect(() => findSkill(box.runtime(), 'debgu')).toThrow('Did you mean debug?');
});

test('names in any script and case stay apart, and paths, empty and huge templates are refused', () => {
  const runtime = sandbox().runtime();
  for (const name of ['deploy', 'Deploy', '配備', 'café', 'cafe\u0301']) add(runtime, name, name);
  expect(listSkills(runtime)).toHaveLength(4);
  expect(() => add(runtime, '../x', 'x')).toThrow('cannot name a skill');
  expect(() => add(runtime, 'x', ' \n')).toThrow('empty template');
  expect(() => add(runtime, 'x', 'x'.repeat(200_001))).toThrow('over the limit');
});

test('secrets are masked, and placeholders for secrets are not', () => {
  const box = sandbox();
  const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const { skill, masked } = add(box.runtime(), 'login', `DB_PASSWORD="{{password}}" with ${key}`);
  expect(masked).toBe(1);
  expect(skill.body).toContain('DB_PASSWORD="{{password}}" with');
  expect(box.storedText()).not.toContain(key);
});

test('a damaged skill hides no other, and is named to doctor and when it is run', () => {
  const runtime = sandbox().runtime();
  add(runtime, 'broken', 'x');
  const folder = join(namespaceFolder(runtime), 'skills');
  writeFileSync(join(folder, readdirSync(folder)[0]), '{');
  add(runtime, 'whole', 'x');
  expect(listSkills(runtime).map(({ name }) => name)).toEqual(['whole']);
  expect(faultsSince(runtime.home, 0)[0].cause).toContain('broken.json');
  expect(() => findSkill(runtime, 'broken')).toThrow('is damaged');
});

test('a skill can be added, run, listed and deleted from the command line', async () => {
  const box = sandbox();
  box.write(
    join(box.project, 'my skills', 'SKILL.md'),
    '\ufeff---\r\ndescription: Port it\r\n---\r\nPort {{file}}\r\nnow\r\n',
  );
  await box.cli(['skill', 'add', 'port', '--file', 'my skills/SKILL.md']);
  await box.cli(['skill', 'add', 'piped', '--stdin', '-d', 'Mine'], { input: 'Hello' });
  expect(await box.cli(['skill', 'run', 'port', 'file=a b.ts', 'extra=1'])).toMatchObject({
    stdout: 'Port a b.ts\nnow\n',
    stderr: 'Skill port does not use extra.\n',
  });
  expect(JSON.parse((await box.cli(['skill', 'list', '--json'])).stdout).slice(0, 2)).toMatchObject([
    { name: 'piped', description: 'Mine', body: 'Hello' },
    { name: 'port', description: 'Port it', variables: ['file'], scope: 'project' },
  ]);
  await box.cli(['skill', 'delete', 'port']);
  expect(await box.cli(['skill', 'delete', 'port'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('no skill'),
  });
  expect((await box.cli(['skill', 'add', 'x'])).stderr).toContain('--file PATH, --template TEXT or --stdin');
});

test('a folder in the Agent Skills format loads as it is, and its files are found after the project moves', async () => {
  const box = sandbox();
  const body = 'Write {{title}} as in references/a.md:\n```\n<h1>{{ title }}</h1>\n```';
  box.write(join(box.project, 'my skills/x/SKILL.md'), `---\nname: "pages"\ndescription: Write pages\n---\n${body}\n`);
  box.write(join(box.project, 'my skills/x/references/a.md'), 'Headings first.');
  expect((await box.cli(['skill', 'add', 'my skills/x/'])).stdout).toMatch(/spillway skill run pages\n$/);
  expect((await box.cli(['skill', 'add', 'y', '-f', 'my skills'])).stderr).toContain('has no SKILL.md');
  const cwd = join(box.root, 'moved');
  renameSync(box.project, cwd);
  const run = async () => (await box.cli(['skill', 'run', 'pages'], { cwd })).stdout;
  expect(await run()).toBe(`The files of this skill are in ${join(cwd, 'my skills/x')}\n\n${body}\n`);
  rmSync(join(cwd, 'my skills'), { recursive: true });
  expect(await run()).toContain('are missing');
});

test('a spaced placeholder in code is an example, and needs no value', () => {
  const body = 'Port {{ file }} with `run {{tool}}`, as in `{{ x }}` and\n```\n{{ y }}\n```';
  expect(requiredVariables({ body })).toEqual(['file', 'tool']);
});
