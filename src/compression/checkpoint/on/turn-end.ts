import type { FeatureHandler } from '../../../core/contribution.ts';
import type { TurnEndEvent } from '../../../core/events.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { logDialogue, transcriptBytes } from '../dialogue.ts';

export const handle: FeatureHandler<TurnEndEvent, SessionRuntime> = ({ origin, lastMessage }, runtime) => {
  if (!runtime.settings['checkpoints.enabled'] || origin.agent || transcriptBytes(runtime, origin) > 0) return;
  if (lastMessage) logDialogue(runtime, origin, 'assistant', lastMessage);
};
