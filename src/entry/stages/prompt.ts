import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { PromptEvent } from '../../core/events.ts';
import type { Features } from '../../pipeline/contributions.ts';
import { onPrompt } from '../../pipeline/on-prompt.ts';

const FEATURES = import.meta.glob<Features<PromptEvent>[string]>('../../**/on/prompt.ts', { eager: true });

export function promptStage(event: PromptEvent, runtime: Runtime): Decision {
  return onPrompt(event, runtime, FEATURES);
}
