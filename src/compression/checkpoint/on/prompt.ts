import type { Runtime } from '../../../config/runtime.ts';
import type { FeatureHandler } from '../../../core/contribution.ts';
import type { PromptEvent } from '../../../core/events.ts';
import { logDialogue, readableTranscript } from '../dialogue-log.ts';
import { takeRestoration } from '../session-state.ts';

/** A host that starts no new session after a compaction gets its rules back with the next prompt. */
export const handle: FeatureHandler<PromptEvent, Runtime> = ({ origin, text }, runtime) => {
  if (!runtime.settings['checkpoints.enabled'] || origin.agent || readableTranscript(origin)) return undefined;
  logDialogue(runtime, origin, 'user', text);
  return { op: 'checkpoint', text: takeRestoration(runtime.home, origin.session) };
};
