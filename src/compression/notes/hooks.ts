import type {
  CompactEvent,
  FeatureHandler,
  Origin,
  PromptEvent,
  SessionStartEvent,
  TurnEndEvent,
} from '../../core/events.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { beforeSummary } from '../checkpoint/before-summary.ts';
import { logDialogue, transcriptBytes } from '../dialogue.ts';
import { noteNotesGiven, readState } from '../session-state.ts';
import { situationOf } from '../situation.ts';
import { takeNotes } from './notes.ts';

// Notes on a host that tells us of a compaction through its hooks.

type Handler<Event> = FeatureHandler<Event, SessionRuntime>;

/** Critical memories come back at the same moment, within the same cap. */
const NOTES_SHARE = 0.8;

const isOn = ({ origin }: Pick<PromptEvent, 'origin'>, { settings }: SessionRuntime): boolean =>
  settings['checkpoints.enabled'] && !origin.agent;

function areDue({ home }: SessionRuntime, { session }: Origin): boolean {
  const { areNotesDue, restore } = readState(home, session);
  return Boolean(areNotesDue || restore);
}

const giveNotes: Handler<PromptEvent | SessionStartEvent> = ({ origin, can }, runtime, roomChars) => {
  const situation = situationOf(runtime, origin);
  noteNotesGiven(runtime.home, origin.session);
  const text = situation.state.restore ?? takeNotes(situation, { can, roomChars: NOTES_SHARE * roomChars });
  return { op: 'checkpoint', text };
};

export const instructSummariser: Handler<CompactEvent> = (event, runtime) => {
  if (!isOn(event, runtime)) return undefined;
  return { op: 'checkpoint', text: beforeSummary(situationOf(runtime, event.origin), event.trigger).instructions };
};

export const notesAfterSummary: Handler<SessionStartEvent> = (event, runtime, roomChars) => {
  const { origin, source, can } = event;
  if (source !== 'compact' || can.asksForNotes || !isOn(event, runtime)) return undefined;
  // No checkpoint was written if the host did not announce the compaction, or if that hook failed.
  if (!areDue(runtime, origin)) beforeSummary(situationOf(runtime, origin), 'auto');
  return giveNotes(event, runtime, roomChars);
};

/** A host with no transcript has its dialogue logged. If it starts no session after a summary, the notes come now. */
export const notesAtPrompt: Handler<PromptEvent> = (event, runtime, roomChars) => {
  const { origin, text } = event;
  if (!isOn(event, runtime) || transcriptBytes(runtime, origin) > 0) return undefined;
  logDialogue(runtime, origin, 'user', text);
  return areDue(runtime, origin) ? giveNotes(event, runtime, roomChars) : undefined;
};

export const logReply: Handler<TurnEndEvent> = (event, runtime) => {
  const { origin, lastMessage } = event;
  if (lastMessage && isOn(event, runtime) && transcriptBytes(runtime, origin) === 0)
    logDialogue(runtime, origin, 'assistant', lastMessage);
};
