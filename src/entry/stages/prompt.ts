import { notesAtPrompt } from '../../compression/notes/hooks.ts';
import { warnOfSize } from '../../compression/size-notices.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { PromptEvent } from '../../core/events.ts';
import { handle as describeSkills } from '../../memory/descriptions.ts';
import { handle as recall } from '../../memory/on/prompt.ts';
import type { Handlers } from '../../pipeline/contributions.ts';
import { onPrompt } from '../../pipeline/on-prompt.ts';
import { withReader } from './with-reader.ts';

/** They share one allowance of characters, and are served in this order. A key names its handler in a fault. */
const HANDLERS: Handlers<PromptEvent> = {
  'compression/size-notices': warnOfSize,
  'compression/notes': notesAtPrompt,
  'memory/on/prompt': recall,
  'memory/descriptions': describeSkills,
};

export function promptStage(event: PromptEvent, runtime: Runtime): Decision {
  return onPrompt(event, withReader(runtime, event.origin.host), HANDLERS);
}
