import type { HostCapabilities } from '../../core/capabilities.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { type Draft, modelFreeSections, storeCheckpoint } from './compose.ts';
import { summaryInstructions } from './contract.ts';
import { logDialogue, readableTranscript } from './dialogue-log.ts';
import { restorationOf } from './restoration.ts';
import { updateState } from './session-state.ts';
import type { Situation } from './situation.ts';
import type { Checkpoint } from './store.ts';

/** A save that the user has talked past no longer describes the session. */
const MAX_TURNS_AFTER_SAVE = 3;
/** Other features speak at a session's start too, within the same cap. */
const RESTORED_SHARE = 0.7;

export interface Prepared {
  checkpoint: Checkpoint;
  instructions: string;
  /** The checkpoint was written ahead of this compaction, so no other writer is needed. */
  wasWaiting: boolean;
}

/** A checkpoint that was waiting for this compaction, brought up to date with what the user has said since. */
function waitingDraft({ state, predecessor, typedSince }: Situation): Draft | undefined {
  const isLost = state.waiting === 'save' && typedSince.length >= MAX_TURNS_AFTER_SAVE;
  if (!state.waiting || !predecessor || isLost || predecessor.header.writer === 'model-free') return undefined;
  const { heard: _heard, ...facts } = predecessor.header;
  return {
    sections: predecessor.sections,
    facts: { predecessor: '', ...facts },
    unseen: typedSince,
    path: predecessor.path,
  };
}

/**
 * Makes sure that a checkpoint exists before a summary starts, and sets aside what must come back after it. A
 * `precompute` summary is only kept for later, so the conversation goes on as it is.
 */
export function beforeSummary(
  situation: Situation,
  trigger: string,
  can: Pick<HostCapabilities, 'maxContextChars' | 'cliCommand'>,
): Prepared {
  const { runtime, origin, messages, state } = situation;
  const masked = (text: string): string => maskSecrets(text, runtime).text;
  const waiting = waitingDraft(situation);
  const checkpoint = storeCheckpoint(
    situation,
    waiting ?? { sections: modelFreeSections(situation), facts: { writer: 'model-free', trigger }, unseen: messages },
  );
  if (trigger === 'precompute') {
    updateState(runtime.home, origin.session, {
      checkpoint: checkpoint.path,
      waiting: waiting ? state.waiting : trigger,
    });
  } else {
    const restore = masked(restorationOf(situation, checkpoint, RESTORED_SHARE * can.maxContextChars, can.cliCommand));
    const afresh = { waiting: undefined, offered: undefined, sweptTokens: undefined };
    updateState(runtime.home, origin.session, { checkpoint: checkpoint.path, restore, ...afresh });
    if (!readableTranscript(origin)) logDialogue(runtime, origin, 'summary', '');
  }
  const instructions = masked(summaryInstructions(situation, checkpoint, can.maxContextChars));
  return { checkpoint, instructions, wasWaiting: waiting !== undefined };
}
