import { resolve } from 'node:path';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { updateState } from '../session-state.ts';
import { type Situation, userTextOf } from '../situation.ts';
import { storeCheckpoint } from './compose.ts';
import { itemsOf, parseCheckpoint } from './document.ts';
import { describeProblems, guardCheckpoint } from './guard.ts';
import { settlementOf } from './item-match.ts';
import { describeMeasurement, type Measurement } from './manifest.ts';
import { measureInContext } from './notice.ts';
import type { Checkpoint } from './store.ts';

const MAX_UNLISTED_NAMED = 10;

export interface Saved {
  checkpoint: Checkpoint;
  measurement: Measurement;
  /** Files that were edited or are uncommitted, and that the manifest does not name. */
  unlisted: string[];
  /** Rules that it marks as ended, which the user should get to see. */
  endedRules: string[];
  /** There is no record of the session, as when its id is mistyped. */
  isUnchecked: boolean;
}

/** Stores a checkpoint that the agent wrote, for the next compaction to use, or refuses it and says why. */
export function saveCheckpoint(situation: Situation, markdown: string): Saved {
  const { runtime, origin, owed, workspace } = situation;
  const { sections } = parseCheckpoint(markdown);
  const problems = guardCheckpoint(sections, owed, userTextOf(situation));
  if (problems.length > 0) throw new UserError(`The checkpoint was refused.\n${describeProblems(problems)}`);
  const checkpoint = storeCheckpoint(situation, { sections, facts: { writer: 'save' } });
  updateState(runtime.home, origin.session, { checkpoint: checkpoint.path, waiting: 'save' });
  const measurement = measureInContext(runtime, situation.transcript, checkpoint, { isAhead: true });
  const listed = new Set(measurement.rows.map(({ read }) => read?.path));
  const changed = new Set([...workspace.editedFiles, ...(workspace.git?.uncommitted ?? [])]);
  return {
    checkpoint,
    measurement,
    unlisted: [...changed].filter((path) => !listed.has(resolve(workspace.root, path))),
    endedRules: itemsOf(checkpoint.sections.rules).filter(settlementOf),
    isUnchecked: situation.messages.length === 0,
  };
}

export function describeSaved({ checkpoint, measurement, unlisted, endedRules, isUnchecked }: Saved): string {
  const more = unlisted.length > MAX_UNLISTED_NAMED ? ` and ${unlisted.length - MAX_UNLISTED_NAMED} more` : '';
  return [
    `Saved ${checkpoint.path}`,
    isUnchecked &&
      `No messages of session ${checkpoint.header.session} were found, so typed rules and quotations were not checked. \`spillway session list\` shows the ids.`,
    describeMeasurement(measurement),
    unlisted.length > 0 &&
      `Changed, but not in the manifest: ${unlisted.slice(0, MAX_UNLISTED_NAMED).join(', ')}${more}`,
    ...endedRules.map((rule) => `No longer in force: ${clipped(rule, 200)}`),
  ]
    .filter(Boolean)
    .join('\n');
}
