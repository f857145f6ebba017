import { type Decision, PASS } from '../core/decisions.ts';
import type { FeatureHandler, LifecycleEvent, PromptEvent } from '../core/events.ts';
import { estimateTokens } from '../core/token-estimate.ts';
import type { SessionRuntime } from '../sessions/reader.ts';
import { despiteFaults, recordFault } from '../store/faults.ts';
import { recordInLedger } from '../store/ledger.ts';

const SEPARATOR = '\n\n';

/** The features that answer one kind of event, by name, in the order in which they are served. */
export type Handlers<Event> = Record<string, FeatureHandler<Event, SessionRuntime>>;

/** Asks each feature in turn, within the host's one cap, and charges what they add. One that fails silences only itself. */
export function gatherContributions<Event extends PromptEvent | LifecycleEvent>(
  event: Event,
  runtime: SessionRuntime,
  handlers: Handlers<Event>,
): Decision {
  const texts: string[] = [];
  const notices: string[] = [];
  let room = event.can.maxContextChars;
  for (const [place, handle] of Object.entries(handlers)) {
    const given = despiteFaults(runtime.home, place, () => handle(event, runtime, Math.max(room, 0)));
    for (const { op, text, notice } of [given ?? []].flat()) {
      if (notice) notices.push(notice);
      if (!text) continue;
      if (text.length > room) {
        recordFault(runtime.home, place, `${text.length} characters did not fit in the ${room} that the host allows`);
        continue;
      }
      texts.push(text);
      room -= text.length + SEPARATOR.length;
      recordInLedger(runtime, event.origin, { op, baseline: 0, returned: estimateTokens(text) });
    }
  }
  if (texts.length + notices.length === 0) return PASS;
  return { kind: 'context', text: texts.join(SEPARATOR), notice: notices.join('\n') || undefined };
}
