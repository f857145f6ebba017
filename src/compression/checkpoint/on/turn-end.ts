import type { Runtime } from '../../../config/runtime.ts';
import type { FeatureHandler } from '../../../core/contribution.ts';
import type { TurnEndEvent } from '../../../core/events.ts';
import { askingListIn } from '../asking-list.ts';
import { logDialogue, readableTranscript } from '../dialogue-log.ts';

export const handle: FeatureHandler<TurnEndEvent, Runtime> = ({ origin, lastMessage }, runtime) => {
  if (!runtime.settings['checkpoints.enabled'] || origin.agent || readableTranscript(origin)) return;
  const list = askingListIn({ text: lastMessage, calls: [] });
  if (list) logDialogue(runtime, origin, 'assistant', list.text);
};
