import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import type { Scope } from '../store/namespace.ts';
import { type Saved, type Shelf, shelfOf } from '../store/shelf.ts';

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

export type Skill = Saved<z.infer<typeof skillSchema>>;

export const skillShelf = (runtime: Runtime, scope: Scope): Shelf<Skill> =>
  shelfOf(runtime, scope, 'skills', skillSchema);

/** The skills that the user saved. A project's skill hides a user-wide one of its name. */
export function listSkills(runtime: Runtime): Skill[] {
  const skills = [...skillShelf(runtime, 'user').list(), ...skillShelf(runtime, 'project').list()];
  return [...new Map(skills.map((skill) => [skill.name, skill])).values()];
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
