import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adoptFormerFolders, isProject, projectKeys } from '../../src/config/project.ts';
import { fingerprint } from '../../src/core/fingerprint.ts';
import { sandbox } from '../support/sandbox.js';

const project = projectKeys('c:\\app');

test('both spellings of a drive are one project, under the key that 0.1.0 gave the upper-case one', () => {
  expect(projectKeys('C:\\app')).toEqual(project);
  expect(project.key).toContain(fingerprint('C:\\app'));
  expect(project.formerKeys).toEqual([expect.stringContaining(fingerprint('c:\\app'))]);
  expect(isProject(project, project.formerKeys[0])).toBe(true);
  expect(isProject(project, projectKeys('D:\\app').key)).toBe(false);
});

test('what was stored under either spelling ends up together, and nothing is overwritten', () => {
  const { home, write } = sandbox();
  const [now, before] = [project.key, ...project.formerKeys].map((key) => join(home, 'projects', key));
  write(join(now, 'memories/both.json'), 'upper');
  for (const file of ['memories/both.json', 'memories/one.json', 'skills/greet.json'])
    write(join(before, file), 'lower');
  adoptFormerFolders(home, project);
  const text = (folder, file) => readFileSync(join(folder, file), 'utf8');
  expect([text(now, 'memories/one.json'), text(now, 'skills/greet.json')]).toEqual(['lower', 'lower']);
  expect([text(now, 'memories/both.json'), text(before, 'memories/both.json')]).toEqual(['upper', 'lower']);
  expect(existsSync(join(before, 'skills'))).toBe(false);
});
