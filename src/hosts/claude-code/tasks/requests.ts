import { sessionSaving } from '../../../analytics/savings/summary.ts';
import { noteDenied } from '../../../artifacts/reach.ts';
import { prepareSummary, takeForkReply } from '../../../compression/checkpoint/at-compaction.ts';
import { checkpointNotice } from '../../../compression/checkpoint/notice.ts';
import { readCheckpoint } from '../../../compression/checkpoint/store.ts';
import { readState } from '../../../compression/session-state.ts';
import { coldCacheNotice, offerBetweenTurns } from '../../../compression/size-notices.ts';
import { findProgram } from '../../../config/find-program.ts';
import type { Runtime } from '../../../config/runtime.ts';
import type { Origin } from '../../../core/events.ts';
import type { HostCall } from '../../../core/host.ts';
import { isHeldOut } from '../../../pipeline/gate.ts';
import { fetchBack } from '../../../pipeline/spill/fetch-back.ts';
import { despiteFaults } from '../../../store/faults.ts';
import { artifactsFolder } from '../../../store/layout.ts';
import { switchSession } from '../../../store/once.ts';
import { noteSeen } from '../../kit/last-seen.ts';
import {
  type Events,
  FETCH_TOOL,
  type ModConfig,
  type Request,
  type TaskHandler,
  type Tasks,
} from '../mod/protocol.ts';
import { describeStoreRead } from '../store-reads.ts';
import { reader } from '../transcript.ts';
import { EVENTS } from './events.ts';
import { shortenListing } from './listings.ts';
import { nameMisses, noteLimits } from './measure.ts';
import { notesForFreshStart, notesForSummary } from './notes.ts';
import {
  chooseDeferred,
  creditDeferred,
  nextPing,
  notePause,
  notePinged,
  noteTurn,
  noteUse,
  watchFirstLoad,
} from './prompt-cache.ts';

/** Longer than a tool hook's, as a compaction may store hundreds of results, and within the mod's wait for an answer. */
const TASK_DEADLINE_MS = 30_000;

type TaskKind = keyof Tasks;

const TASKS: { [Kind in TaskKind]: TaskHandler<Kind> } = {
  start: ({ home }, { session }, { isOn }) => {
    if (isOn !== undefined) switchSession(home, session, isOn);
    // A mod may be loaded after the session's start, whose hook then took the client to have none.
    else despiteFaults(home, 'claude-code mod', () => noteSeen(home, 'claude-code', 'mod'));
    return {};
  },
  saving: (runtime, { session }) => ({ usd: sessionSaving(runtime, session) }),
  turn: noteTurn,
  fetch: (runtime, origin, { callId, input }) => fetchBack(runtime, origin, { callId, toolName: FETCH_TOOL, input }),
  storeRead: describeStoreRead,
  denied: ({ home }, { session }, verdicts) => {
    noteDenied(home, session, verdicts);
    return {};
  },
  prepare: prepareSummary,
  review: takeForkReply,
  describe: (runtime, origin, { checkpoint }) => ({
    notice: checkpointNotice(runtime, origin, readCheckpoint(checkpoint)),
  }),
  saved: ({ home }, { session }) => ({ isWaiting: readState(home, session).waiting === 'save' }),
  notes: notesForSummary,
  fresh: notesForFreshStart,
  offer: (runtime, origin, { canBeAuto }) => ({ notice: offerBetweenTurns(runtime, origin, canBeAuto) }),
  cold: (runtime, origin, { resumedAt }) => ({ notice: coldCacheNotice(runtime, origin, resumedAt) }),
  ping: nextPing,
  pinged: notePinged,
  paused: notePause,
  listing: shortenListing,
  limits: noteLimits,
  misses: nameMisses,
  defer: chooseDeferred,
  deferred: creditDeferred,
  used: noteUse,
  loaded: watchFirstLoad,
};

/** What was hidden stays within reach after Spillway has been turned off. */
const WHILE_OFF: readonly TaskKind[] = ['start', 'fetch', 'storeRead', 'denied'];

function isActive({ session }: Origin, runtime: Runtime): boolean {
  return runtime.settings.enabled && !isHeldOut(session, runtime);
}

export function configFor(runtime: Runtime, origin: Origin): ModConfig {
  const { settings, home, env } = runtime;
  const hasRtk = findProgram(settings.execRewriteRtkBinary, env) !== undefined;
  return { active: isActive(origin, runtime), settings, artifactsFolder: artifactsFolder(home), hasRtk };
}

function taskCall<Kind extends TaskKind>({ kind, origin, ask }: Request<Kind>): HostCall<Runtime> {
  const run = (runtime: Runtime): unknown =>
    isActive(origin, runtime) || WHILE_OFF.includes(kind)
      ? TASKS[kind]({ ...runtime, reader }, origin, ask)
      : undefined;
  return { task: kind, origin, deadlineMs: TASK_DEADLINE_MS, run };
}

function eventCall<Kind extends keyof Events>(
  request: Request<Kind>,
  env: NodeJS.ProcessEnv,
): HostCall<Runtime> | undefined {
  return EVENTS[request.kind](request.origin, request.ask, env);
}

/** The mod is our own code, from the same release, so its requests are not validated. */
export function decodeRequest(input: unknown, env: NodeJS.ProcessEnv): HostCall<Runtime> | undefined {
  const { kind } = input as Request;
  return kind in EVENTS ? eventCall(input as Request<keyof Events>, env) : taskCall(input as Request<TaskKind>);
}
