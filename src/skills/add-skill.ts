import type { Runtime } from '../config/runtime.ts';
import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import { maskSecrets } from '../rules/secrets.ts';
import { type Skill, skillShelf } from './store.ts';
import { aroundPlaceholders } from './template.ts';

export const MAX_SKILL_CHARS = 200_000;
const MAX_DESCRIPTION_CHARS = 1024;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._:-]{0,127}$/u;

/** Checks, masks and stores a skill in place of any of its name, and says how many secrets it masked. */
export function addSkill(runtime: Runtime, given: Omit<Skill, 'updatedAt'>): { skill: Skill; masked: number } {
  const name = given.name.normalize();
  if (!NAME.test(name)) {
    throw new UserError(`"${clipped(name, 60)}" cannot name a skill. Use up to 128 letters, digits and . _ : -`);
  }
  if (given.body.trim() === '') throw new UserError(`Skill ${name} has an empty template, so it was not saved.`);
  if (given.body.length > MAX_SKILL_CHARS) {
    throw new UserError(`Skill ${name} has ${given.body.length} characters, over the limit of ${MAX_SKILL_CHARS}.`);
  }
  let masked = 0;
  const mask = (text: string): string => {
    const result = maskSecrets(text, runtime);
    masked += result.count;
    return result.text;
  };
  const body = aroundPlaceholders(given.body.trim(), mask);
  const description = clipped(mask(given.description), MAX_DESCRIPTION_CHARS);
  const skill = { ...given, name, description, body, updatedAt: runtime.now() };
  skillShelf(runtime, skill.scope).write(name, skill);
  return { skill, masked };
}
