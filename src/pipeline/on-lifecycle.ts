import { noteFork, settleFork } from '../artifacts/lineage.ts';
import { pruneIfDue, removeGoneSessions } from '../artifacts/prune.ts';
import { isKnownSession, noteSessionActive, noteSessionEnded } from '../artifacts/session-life.ts';
import { noteResumedRun, removeUnsavedRun } from '../artifacts/unsaved-run.ts';
import { readState, updateState } from '../compression/session-state.ts';
import { type Decision, PASS } from '../core/decisions.ts';
import type { LifecycleEvent } from '../core/events.ts';
import type { SessionRuntime } from '../sessions/reader.ts';
import { despiteFaults } from '../store/faults.ts';
import { recordInLedger } from '../store/ledger.ts';
import { gatherContributions, type Handlers } from './contributions.ts';
import { isHeldOut } from './gate.ts';
import { whileEnding } from './unfinished-ends.ts';

/** Records which sessions are live, removes those that the host has not kept, and gathers what the features have to add. */
export function onLifecycle<Event extends LifecycleEvent>(
  event: Event,
  runtime: SessionRuntime,
  handlers: Handlers<Event>,
): Decision {
  const { home, now, settings } = runtime;
  const { session, transcript } = event.origin;
  if (!settings.enabled && !isKnownSession(home, session)) return PASS;
  if (isHeldOut(session, runtime)) {
    recordInLedger(runtime, event.origin, { op: 'holdout', baseline: 0, returned: 0 });
    return PASS;
  }
  if (event.kind === 'session-start') {
    despiteFaults(home, 'prune', () => {
      if (event.source === 'resume' && transcript && !isKnownSession(home, session))
        noteFork(home, session, transcript);
      if (event.source === 'resume') noteResumedRun(runtime, event.origin, readState(home, session).checkpoint);
      noteSessionActive(home, event.origin, now());
      if (!pruneIfDue(runtime)) removeGoneSessions(runtime);
    });
  } else despiteFaults(home, 'fork', () => settleFork(home, session));
  const gather = (): Decision => (settings.enabled ? gatherContributions(event, runtime, handlers) : PASS);
  if (event.kind !== 'session-end') return gather();
  const unsaved = despiteFaults(home, 'prune', () => removeUnsavedRun(runtime, session));
  if (unsaved && unsaved.checkpoint !== readState(home, session).checkpoint)
    updateState(home, session, { checkpoint: unsaved.checkpoint });
  if (noteSessionEnded(home, event.origin)) return whileEnding(home, event.origin, now(), gather);
  removeGoneSessions(runtime);
  return PASS;
}
