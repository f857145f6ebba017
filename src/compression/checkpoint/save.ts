import { resolve } from 'node:path';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { updateState } from '../session-state.ts';
import { type Situation, userTextOf } from '../situation.ts';
import { storeCheckpoint } from './compose.ts';
import { itemsOf, parseCheckpoint } from './document.ts';
import { describeProblems, guardCheckpoint } from './guard.ts';
import { settlementOf } from './item-match.ts';
import { describeMeasurement } from './manifest.ts';
import { measureInContext } from './notice.ts';
import type { Checkpoint } from './store.ts';

const MAX_UNLISTED_NAMED = 10;

/** Stores a checkpoint that the agent wrote, for the next compaction to use, or refuses it and says why. */
export function saveCheckpoint(situation: Situation, markdown: string): Checkpoint {
  const { runtime, origin, owed } = situation;
  const { sections } = parseCheckpoint(markdown);
  const problems = guardCheckpoint(sections, owed, userTextOf(situation));
  if (problems.length > 0) throw new UserError(`The checkpoint was refused.\n${describeProblems(problems)}`);
  const checkpoint = storeCheckpoint(situation, { sections, facts: { writer: 'save' } });
  updateState(runtime.home, origin.session, { checkpoint: checkpoint.path, waiting: 'save' });
  return checkpoint;
}

/** What the user should get to see of a save: its cost, the changed files that it omits, and the rules that it ends. */
export function describeSaved({ runtime, transcript, messages, workspace }: Situation, checkpoint: Checkpoint): string {
  // What the host will put back after the compaction is not known yet, so the total is an upper bound.
  const measurement = measureInContext(runtime, transcript, checkpoint, { present: [] });
  const listed = new Set(measurement.rows.map(({ read }) => read?.path));
  const changed = new Set([...workspace.editedFiles, ...(workspace.git?.uncommitted ?? [])]);
  const unlisted = [...changed].filter((path) => !listed.has(resolve(workspace.root, path)));
  const endedRules = itemsOf(checkpoint.sections.rules).filter(settlementOf);
  const more = unlisted.length > MAX_UNLISTED_NAMED ? ` and ${unlisted.length - MAX_UNLISTED_NAMED} more` : '';
  return [
    `Saved ${checkpoint.path}`,
    messages.length === 0 &&
      `No messages of session ${checkpoint.header.session} were found, so typed rules and quotations were not checked. \`spillway session list\` shows the ids.`,
    describeMeasurement(measurement),
    unlisted.length > 0 &&
      `Changed, but not in the manifest: ${unlisted.slice(0, MAX_UNLISTED_NAMED).join(', ')}${more}`,
    ...endedRules.map((rule) => `No longer in force: ${clipped(rule, 200)}`),
  ]
    .filter(Boolean)
    .join('\n');
}
