import { handle as warnOfSize } from '../../analytics/budget/on/prompt.ts';
import { handle as restoreRules } from '../../compression/checkpoint/on/prompt.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { PromptEvent } from '../../core/events.ts';
import { handle as recall } from '../../memory/on/prompt.ts';
import type { Handlers } from '../../pipeline/contributions.ts';
import { onPrompt } from '../../pipeline/on-prompt.ts';
import { withReader } from './with-reader.ts';

/** They share one allowance of characters, and are served in this order. A key names its handler in a fault. */
const HANDLERS: Handlers<PromptEvent> = {
  'analytics/budget/on/prompt': warnOfSize,
  'compression/checkpoint/on/prompt': restoreRules,
  'memory/on/prompt': recall,
};

export function promptStage(event: PromptEvent, runtime: Runtime): Decision {
  return onPrompt(event, withReader(runtime, event.origin.host), HANDLERS);
}
