import { basename } from 'node:path';
import type { HostCapabilities } from '../../core/capabilities.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { despiteFaults } from '../../store/faults.ts';
import { type Draft, modelFreeSections, storeCheckpoint } from './compose.ts';
import { logDialogue } from './dialogue.ts';
import { restorationOf, summaryInstructions } from './restoration.ts';
import { updateState } from './session-state.ts';
import type { Situation } from './situation.ts';
import type { Checkpoint } from './store.ts';
import { storeConversation } from './stored-conversation.ts';

/** A save that the user has talked past no longer describes the session. */
const MAX_TURNS_AFTER_SAVE = 3;
/** Critical memories come back at the same moment, within the same cap. */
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
  const isRewound = predecessor?.id !== basename(state.checkpoint ?? '', '.md');
  if (!state.waiting || !predecessor || isLost || isRewound || predecessor.header.writer === 'model-free')
    return undefined;
  const { heard: _heard, ...facts } = predecessor.header;
  return {
    sections: predecessor.sections,
    facts: { predecessor: '', ...facts },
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
  can: Pick<HostCapabilities, 'maxContextChars' | 'cliCommand' | 'fetchTool'>,
): Prepared {
  const { runtime, origin, messages, state, transcript } = situation;
  const masked = (text: string): string => maskSecrets(text, runtime).text;
  const room = RESTORED_SHARE * can.maxContextChars;
  const waiting = waitingDraft(situation);
  const checkpoint = storeCheckpoint(
    situation,
    waiting ?? { sections: modelFreeSections(situation), facts: { writer: 'model-free', trigger } },
  );
  if (trigger === 'precompute') {
    updateState(runtime.home, origin.session, {
      checkpoint: checkpoint.path,
      waiting: waiting ? state.waiting : trigger,
    });
  } else {
    const stored =
      messages.length > 0 ? despiteFaults(runtime.home, 'conversation', () => storeConversation(situation)) : undefined;
    const restore = masked(restorationOf(situation, checkpoint, stored, room, can));
    const afresh = { waiting: undefined, offered: undefined };
    updateState(runtime.home, origin.session, { checkpoint: checkpoint.path, restore, ...afresh });
    if (!transcript) logDialogue(runtime, origin, 'summary', '');
  }
  const instructions = masked(summaryInstructions(situation, checkpoint, room));
  return { checkpoint, instructions, wasWaiting: waiting !== undefined };
}
