import { noteSessionActive } from '../artifacts/session-life.ts';
import type { Decision } from '../core/decisions.ts';
import type { PromptEvent } from '../core/events.ts';
import type { SessionRuntime } from '../sessions/reader.ts';
import { despiteFaults } from '../store/faults.ts';
import { gatherContributions, type Handlers } from './contributions.ts';

export function onPrompt(event: PromptEvent, runtime: SessionRuntime, handlers: Handlers<PromptEvent>): Decision {
  despiteFaults(runtime.home, 'session', () => noteSessionActive(runtime.home, event.origin, runtime.now()));
  return gatherContributions(event, runtime, handlers);
}
