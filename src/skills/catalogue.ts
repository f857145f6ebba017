import { closest, distance } from 'fastest-levenshtein';
import type { Runtime } from '../config/runtime.ts';
import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import type { Scope } from '../store/namespace.ts';
import { listSkills, type Skill, skillShelf } from './store.ts';

/** Skills that come with Spillway. They run only by name, and are never added to a prompt. */
const BUILT_IN_SKILLS = [
  {
    name: 'debug',
    description: 'Find the cause of a fault before changing anything, then fix it with a test',
    body: `Find and fix this fault: {{symptom}}

1. Reproduce it with the smallest command you can, and quote the line that shows it. If you cannot, say what you tried and stop.
2. Name up to three causes that fit the evidence, and run the cheapest check that tells them apart. Change no code yet.
3. Write a test that fails for the cause you confirmed. Fix the cause, not the place where it shows.
4. Search for the same mistake elsewhere, then run the new test and its neighbours.

Report the cause, the fix and anything you did not verify, in a few lines.`,
  },
  {
    name: 'fix-check',
    description: 'Make a failing test, build or lint command pass, without weakening it',
    body: `Make this command pass: {{command}}

Run it once and start from the first failure, as later ones often follow from it. If its output was shortened, fetch the lines you need with \`spillway show ID --grep PATTERN\`; do not run it again just to see them.
While you work, run only the failing file or case. Run the whole command at the end.
Do not skip, delete or loosen a check to get a pass. If the check itself is wrong, show why before you change it.`,
  },
  {
    name: 'review',
    description: 'Review the changes since a branch or commit for faults that matter',
    body: `Review the changes since {{base}}, uncommitted ones included. Edit nothing.

Start from the list of changed files, then read each diff with the code that calls it. Pass over lock files and generated files.
Look for wrong results, unhandled failures, races, unchecked input, broken callers and changed behaviour that no test holds. Leave style to the linter.
Give each finding a file and line, the input that triggers it and the smallest fix, worst first. Drop any for which you cannot name such an input. If none is left, say so.`,
  },
  {
    name: 'handoff',
    description: 'Write the note that lets a fresh session carry on this work',
    body: `Write a note from which a fresh session could carry on this work, in 300 words at most:

- The goal, and every rule I set, in my own words.
- What is done, with the files and commits, and how it was checked.
- What was decided and why, and what was tried and failed.
- What is open, ending with the very next command or edit.

Leave out what the code or the git log already says. Mark what you have not verified.`,
  },
] as const;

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
  const saved = skillShelf(runtime, 'project').read(name) ?? skillShelf(runtime, 'user').read(name);
  if (saved) return saved;
  const skills = runnableSkills(runtime);
  const builtIn = skills.find((skill) => skill.name === name);
  if (builtIn) return builtIn;
  const names = skills.map((skill) => skill.name);
  const nearest = closest(name, names);
  const hint = distance(name, nearest) <= MAX_TYPO_EDITS ? `Did you mean ${nearest}?` : 'See `spillway skill list`.';
  throw new UserError(`There is no skill "${clipped(name, 60)}". ${hint}`);
}
