import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { namesIn, readDerived, readRecord, writeAtomically } from '../store/files.ts';
import { fileNameFor } from '../store/layout.ts';
import { namespaceFolder, type Scope } from '../store/namespace.ts';

const skillSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  description: z.string(),
  /** The template. */
  body: z.string(),
  /** It is in the Agent Skills format, which has no variables, so a placeholder needs no value. */
  isAgentSkill: z.optional(z.boolean()),
  /** Where the files that it refers to are: absolute, or from the project's root. */
  folder: z.optional(z.string()),
  updatedAt: z.number(),
});

type StoredSkill = z.infer<typeof skillSchema>;
export type Skill = Omit<StoredSkill, 'version'> & { scope: Scope };

const folderOf = (runtime: Runtime, scope: Scope): string => join(namespaceFolder(runtime, scope), 'skills');

function pathOf(runtime: Runtime, scope: Scope, name: string): string {
  return join(folderOf(runtime, scope), `${fileNameFor(name.normalize())}.json`);
}

function inScope(scope: Scope, { version: _version, ...skill }: StoredSkill): Skill {
  return { ...skill, scope };
}

function skillsIn(runtime: Runtime, scope: Scope): Skill[] {
  const folder = folderOf(runtime, scope);
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readDerived(join(folder, name), skillSchema) ?? [])
    .map((stored) => inScope(scope, stored));
}

/** The skills that the user saved. A project's skill hides a user-wide one of its name; a damaged one is left out. */
export function listSkills(runtime: Runtime): Skill[] {
  const skills = [...skillsIn(runtime, 'user'), ...skillsIn(runtime, 'project')];
  return [...new Map(skills.map((skill) => [skill.name, skill])).values()];
}

export function readSkill(runtime: Runtime, scope: Scope, name: string): Skill | undefined {
  const stored = readRecord(pathOf(runtime, scope, name), skillSchema);
  return stored && inScope(scope, stored);
}

/** Stores a skill that is already checked and masked. */
export function writeSkill(runtime: Runtime, { scope, ...skill }: Skill): void {
  writeAtomically(pathOf(runtime, scope, skill.name), `${JSON.stringify({ version: 1, ...skill }, null, 2)}\n`);
}

/** Says whether there was such a skill. */
export function deleteSkill(runtime: Runtime, scope: Scope, name: string): boolean {
  const path = pathOf(runtime, scope, name);
  const existed = existsSync(path);
  rmSync(path, { force: true });
  return existed;
}

/** A skill's text, with the place that its relative paths start from. */
export function withFolderNote({ project }: Runtime, { folder }: Pick<Skill, 'folder'>, text: string): string {
  if (folder === undefined) return text;
  const path = resolve(project.root, folder);
  const note = existsSync(path)
    ? 'The files of this skill are in'
    : 'The files of this skill are missing. They were in';
  return `${note} ${path}\n\n${text}`;
}
