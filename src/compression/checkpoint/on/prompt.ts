import type { FeatureHandler } from '../../../core/contribution.ts';
import type { PromptEvent } from '../../../core/events.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { logDialogue, transcriptBytes } from '../dialogue.ts';
import { takeRestoration } from '../session-state.ts';

/** A host that starts no new session after a compaction gets its rules back with the next prompt. */
export const handle: FeatureHandler<PromptEvent, SessionRuntime> = ({ origin, text }, runtime) => {
  if (!runtime.settings['checkpoints.enabled'] || origin.agent || transcriptBytes(runtime, origin) > 0)
    return undefined;
  logDialogue(runtime, origin, 'user', text);
  return { op: 'checkpoint', text: takeRestoration(runtime.home, origin.session) };
};
