import { basename } from 'node:path';
import { logDialogue } from '../dialogue.ts';
import { updateState } from '../session-state.ts';
import type { Situation } from '../situation.ts';
import { type Draft, modelFreeSections, storeCheckpoint } from './compose.ts';
import { readProfile } from './profile.ts';
import type { Checkpoint } from './store.ts';

/** A save that the user has talked past no longer describes the session. */
const MAX_TURNS_AFTER_SAVE = 3;

interface Prepared {
  checkpoint: Checkpoint;
  /** The user's standing instructions for the summariser. We have none of our own. */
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
  const instructions = settings['checkpoints.contract'] ? mask(readProfile(home).contract ?? '') : '';
  return { checkpoint, instructions, wasWaiting: waiting !== undefined };
}
