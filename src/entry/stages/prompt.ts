import { judgeArtifacts } from '../../artifacts/judge.ts';
import { noteSessionActive } from '../../artifacts/session-life.ts';
import { notesAtPrompt } from '../../compression/notes/hooks.ts';
import { warnOfSize } from '../../compression/size-notices.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { PromptEvent } from '../../core/events.ts';
import { handle as describeSkills } from '../../memory/descriptions.ts';
import { handle as recall } from '../../memory/on/prompt.ts';
import { gatherContributions, type Handlers } from '../../pipeline/contributions.ts';
import { despiteFaults } from '../../store/faults.ts';
import { withReader } from './with-reader.ts';

/** They share one allowance of characters, and are served in this order. A key names its handler in a fault. */
const HANDLERS: Handlers<PromptEvent> = {
  'compression/size-notices': warnOfSize,
  'compression/notes': notesAtPrompt,
  'memory/on/prompt': recall,
  'memory/descriptions': describeSkills,
};

export function promptStage(event: PromptEvent, runtime: Runtime): Decision {
  const { origin, denies } = event;
  despiteFaults(runtime.home, 'session', () => noteSessionActive(runtime.home, origin, runtime.now()));
  if (denies) despiteFaults(runtime.home, 'rules', () => judgeArtifacts(runtime.home, origin.session, denies));
  return gatherContributions(event, withReader(runtime, event.origin.host), HANDLERS);
}
