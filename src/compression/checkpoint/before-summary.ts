import { basename } from 'node:path';
import { logDialogue } from '../dialogue.ts';
import { updateState } from '../session-state.ts';
import type { Situation } from '../situation.ts';
import { type Draft, modelFreeSections, storeCheckpoint } from './compose.ts';
import { readProfile } from './profile.ts';
import type { Checkpoint } from './store.ts';

/** A save that the user has talked past no longer describes the session. */
const MAX_TURNS_AFTER_SAVE = 3;

const CONTRACT = `Whatever else the summary holds, it must keep:
- every rule that the user set and has not withdrawn, in their words, with its scope, and which rule replaced which;
- every open question under its own number, with its options and the recommendation;
- recent approvals, with their conditions;
- each part of each request that is not finished;
- where the work is: iteration, branch, worktree, and what is merged or deployed;
- the methods that worked.
Where the state of a task conflicts with a rule, follow the rule.`;

export interface Prepared {
  checkpoint: Checkpoint;
  /** What the summariser is told, after whatever the user told it. */
  instructions: string;
  /** The checkpoint was written ahead of this compaction, so no other writer is needed. */
  wasWaiting: boolean;
}

/** A checkpoint that was waiting for this compaction, brought up to date with what the user has said since. */
function waitingDraft({ state, written, typedSince }: Situation): Draft | undefined {
  const isLost = state.waiting === 'save' && typedSince.length >= MAX_TURNS_AFTER_SAVE;
  if (!state.waiting || isLost || written?.id !== basename(state.checkpoint ?? '', '.md')) return undefined;
  const { heard: _heard, ...facts } = written.header;
  return { sections: written.sections, facts: { predecessor: '', ...facts }, path: written.path };
}

/** Makes sure that a checkpoint exists before a summary starts. A `precompute` summary is only kept for later. */
export function beforeSummary(situation: Situation, trigger: string): Prepared {
  const { runtime, origin, state, transcript, mask } = situation;
  const { home, settings } = runtime;
  const waiting = waitingDraft(situation);
  const checkpoint = storeCheckpoint(
    situation,
    waiting ?? { sections: modelFreeSections(situation), facts: { writer: 'model-free', trigger } },
  );
  if (trigger === 'precompute')
    updateState(home, origin.session, { checkpoint: checkpoint.path, waiting: waiting ? state.waiting : trigger });
  else {
    const afresh = { areNotesDue: true, restore: undefined, waiting: undefined };
    updateState(home, origin.session, { checkpoint: checkpoint.path, ...afresh });
    if (!transcript) logDialogue(runtime, origin, 'summary', '');
  }
  const instructions = settings['checkpoints.contract'] ? mask(readProfile(home).contract ?? CONTRACT) : '';
  return { checkpoint, instructions, wasWaiting: waiting !== undefined };
}
