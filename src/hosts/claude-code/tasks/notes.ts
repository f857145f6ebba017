import { setTimeout as sleep } from 'node:timers/promises';
import { noteParent } from '../../../artifacts/lineage.ts';
import { transcriptBytes } from '../../../compression/dialogue.ts';
import { takeNotes } from '../../../compression/notes/notes.ts';
import { noteNotesGiven, updateState } from '../../../compression/session-state.ts';
import { situationOf } from '../../../compression/situation.ts';
import type { Origin } from '../../../core/events.ts';
import { estimateTokens } from '../../../core/token-estimate.ts';
import { recordSummary } from '../../../cost/record-levers.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { fileLines } from '../../../store/file-lines.ts';
import { recordInLedger } from '../../../store/ledger.ts';
import { capabilities } from '../capabilities.ts';
import type { Answer, TaskHandler } from '../mod/protocol.ts';
import { COMPACTS_AT_TOKENS } from '../prefix.ts';
import { asPlainContext } from '../wording.ts';
import { withOwnTranscript } from './live-session.ts';

const TRANSCRIPT_WAIT = { tries: 30, everyMs: 50, tailBytes: 2_000_000 };
/** So much of the client's handle for a row is the row's id in the transcript. */
const ROW_ID_CHARS = 23;

/** The client writes its transcript in batches, and the last row may be the message that ends a rule. */
async function untilWritten(runtime: SessionRuntime, origin: Origin, lastRow: string): Promise<void> {
  for (let tried = 0; tried < TRANSCRIPT_WAIT.tries; tried++) {
    const bytes = transcriptBytes(runtime, origin);
    const from = Math.max(0, bytes - TRANSCRIPT_WAIT.tailBytes);
    for (const text of bytes > 0 ? fileLines(origin.transcript ?? '', from) : [])
      if (text.includes(lastRow.slice(0, ROW_ID_CHARS))) return;
    await sleep(TRANSCRIPT_WAIT.everyMs);
  }
}

function charged(runtime: SessionRuntime, origin: Origin, text: string): Answer<'notes'> {
  if (text) recordInLedger(runtime, origin, { op: 'checkpoint', baseline: 0, returned: estimateTokens(text) });
  return { text: asPlainContext(text) };
}

/** The notes that go beside a summary, of the main conversation or of a subagent's. */
export const notesForSummary: TaskHandler<'notes'> = async (runtime, given, { lastRow, way, usualThreshold }) => {
  const origin = withOwnTranscript(given);
  if (usualThreshold) recordSummary(runtime, origin, { compactsAt: Math.min(usualThreshold, COMPACTS_AT_TOKENS) });
  if (!runtime.settings['checkpoints.enabled']) return {};
  if (lastRow) await untilWritten(runtime, origin, lastRow);
  if (!origin.agent) noteNotesGiven(runtime.home, origin.session);
  return charged(runtime, origin, takeNotes(situationOf(runtime, origin), { can: way ? capabilities(way) : {} }));
};

/** The notes that begin a new session. From now on it may fetch from the one that was `left`, and carries its words. */
export const notesForFreshStart: TaskHandler<'fresh'> = (runtime, origin, { left, way }) => {
  const { home, now } = runtime;
  const situation = situationOf(runtime, { ...origin, ...left });
  const text = takeNotes(situation, { can: way ? capabilities(way) : {}, isFreshStart: true });
  const earlier = [...(situation.state.earlier ?? []), { transcript: left.transcript, until: now() }];
  noteParent(home, origin.session, left.session);
  updateState(home, origin.session, { earlier });
  return charged(runtime, origin, text);
};
