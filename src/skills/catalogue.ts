import { closest, distance } from 'fastest-levenshtein';
import type { Runtime } from '../config/runtime.ts';
import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import type { Scope } from '../store/namespace.ts';
import { BUILT_IN_SKILLS } from './built-in.ts';
import { listSkills, readSkill, type Skill } from './store.ts';

const MAX_TYPO_EDITS = 2;

type RunnableSkill = Omit<Skill, 'scope' | 'updatedAt'> & { scope: Scope | 'built-in'; updatedAt?: number };

/** Every skill that can be run here: the user's own by name, then the built-in ones that those do not hide. */
export function runnableSkills(runtime: Runtime): RunnableSkill[] {
  const saved = listSkills(runtime).sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const builtIn = BUILT_IN_SKILLS.filter(({ name }) => !saved.some((skill) => skill.name === name));
  return [...saved, ...builtIn.map((skill) => ({ ...skill, scope: 'built-in' as const }))];
}

/** The project's skill of this name, else the user-wide one, else the built-in one. */
export function findSkill(runtime: Runtime, name: string): RunnableSkill {
  const saved = readSkill(runtime, 'project', name) ?? readSkill(runtime, 'user', name);
  if (saved) return saved;
  const skills = runnableSkills(runtime);
  const builtIn = skills.find((skill) => skill.name === name);
  if (builtIn) return builtIn;
  const names = skills.map((skill) => skill.name);
  const nearest = closest(name, names);
  const hint = distance(name, nearest) <= MAX_TYPO_EDITS ? `Did you mean ${nearest}?` : 'See `spillway skill list`.';
  throw new UserError(`There is no skill "${clipped(name, 60)}". ${hint}`);
}
