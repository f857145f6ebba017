import { prepareSummary, takeForkReply } from '../compression/checkpoint/at-compaction.ts';
import { checkpointNotice } from '../compression/checkpoint/notice.ts';
import { readState } from '../compression/checkpoint/session-state.ts';
import { readCheckpoint } from '../compression/checkpoint/store.ts';
import { adviseBetweenTurns } from '../compression/sweep/advise.ts';
import { chargeReread, sweepAtCompaction } from '../compression/sweep/at-compaction.ts';
import { isDisabled, spillwayHome } from '../config/home.ts';
import { openRuntime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import type { Envelope, Requests } from '../hosts/claude-code/mod/long-sessions/protocol.ts';
import { readPayload, writeReply } from '../hosts/kit/hook-io.ts';
import { withDeadline } from '../pipeline/deadline.ts';
import { isHeldOut } from '../pipeline/gate.ts';
import type { SessionRuntime } from '../sessions/reader.ts';
import { despiteFaults } from '../store/faults.ts';
import { withReader } from './stages/with-reader.ts';

/** Longer than a tool hook's, as a sweep may store hundreds of results, and within the mod's wait for this process. */
const DEADLINE_MS = 30_000;

const HANDLERS: {
  [Kind in keyof Requests]: (
    runtime: SessionRuntime,
    origin: Origin,
    ask: Requests[Kind]['ask'],
  ) => Requests[Kind]['answer'];
} = {
  prepare: prepareSummary,
  review: takeForkReply,
  describe: (runtime, origin, { checkpoint }) => ({
    notice: checkpointNotice(runtime, origin, readCheckpoint(checkpoint), false),
  }),
  sweep: sweepAtCompaction,
  reread: chargeReread,
  saved: ({ home }, { session }) => ({ isWaiting: readState(home, session).waiting === 'save' }),
  advise: (runtime, origin, limits) => adviseBetweenTurns(runtime, origin, { ...limits, canAct: true }),
};

/** The mod's real work. It writes nothing when it stands aside or fails, and the client then carries on without us. */
function answer<Kind extends keyof Requests>({ kind, origin, ask }: Envelope<Kind>): void {
  const runtime = withReader(openRuntime(origin.cwd, process.env), origin.host);
  if (!runtime.settings.enabled || isHeldOut(origin.session, runtime)) return;
  writeReply(withDeadline(DEADLINE_MS, () => HANDLERS[kind](runtime, origin, ask)));
}

if (!isDisabled(process.env)) {
  despiteFaults(spillwayHome(process.env), 'claude-code long sessions', () =>
    answer(readPayload() as Envelope<keyof Requests>),
  );
}
