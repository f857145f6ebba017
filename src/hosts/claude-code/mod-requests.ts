import { sessionSaving } from '../../analytics/savings/summary.ts';
import { withoutOwnCalls } from '../../artifacts/own-read.ts';
import { prepareSummary, takeForkReply } from '../../compression/checkpoint/at-compaction.ts';
import { checkpointNotice } from '../../compression/checkpoint/notice.ts';
import { readState } from '../../compression/checkpoint/session-state.ts';
import { readCheckpoint } from '../../compression/checkpoint/store.ts';
import { adviseBetweenTurns } from '../../compression/sweep/advise.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { Exchange } from '../../core/host.ts';
import { warningNotice } from '../../core/notices.ts';
import { isHeldOut } from '../../pipeline/gate.ts';
import { fetchBack } from '../../pipeline/spill/fetch-back.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { despiteFaults } from '../../store/faults.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { noteSeen } from '../kit/last-seen.ts';
import { capabilities } from './capabilities.ts';
import { decodePayload } from './codec.ts';
import { FETCH_TOOL, type ModConfig, type Reply, type Request, type Requests } from './mod/protocol.ts';
import { chooseDeferred, creditDeferred, nextPing, notePinged, noteUse, watchFirstLoad } from './tasks/prompt-cache.ts';
import { reader } from './transcript.ts';

/** Longer than a tool hook's, as a compaction may store hundreds of results, and within the mod's wait for an answer. */
const TASK_DEADLINE_MS = 30_000;

type TaskKind = Exclude<keyof Requests, 'hook'>;
type Task<Kind extends TaskKind> = (
  runtime: SessionRuntime,
  origin: Origin,
  ask: Requests[Kind]['ask'],
) => Requests[Kind]['answer'] | Promise<Requests[Kind]['answer']>;

const TASKS: { [Kind in TaskKind]: Task<Kind> } = {
  start: ({ home, warnings }) => {
    despiteFaults(home, 'claude-code mod', () => noteSeen(home, 'claude-code', 'mod'));
    return { notice: warnings[0] && warningNotice(warnings[0], warnings.length - 1) };
  },
  saving: (runtime, { session }) => ({ tokens: sessionSaving(runtime, session) }),
  fetch: (runtime, origin, { callId, input }) => fetchBack(runtime, origin, { callId, toolName: FETCH_TOOL, input }),
  ownCall: (_runtime, _origin, { command }) => ({ rest: withoutOwnCalls(command) }),
  prepare: (runtime, origin, { trigger, way }) => prepareSummary(runtime, origin, { trigger, can: capabilities(way) }),
  review: takeForkReply,
  describe: (runtime, origin, { checkpoint }) => ({
    notice: checkpointNotice(runtime, origin, readCheckpoint(checkpoint), false),
  }),
  saved: ({ home }, { session }) => ({ isWaiting: readState(home, session).waiting === 'save' }),
  advise: adviseBetweenTurns,
  ping: nextPing,
  pinged: notePinged,
  defer: chooseDeferred,
  deferred: creditDeferred,
  used: noteUse,
  loaded: watchFirstLoad,
};

/** What was hidden stays within reach after Spillway has been turned off. */
const WHILE_OFF: readonly TaskKind[] = ['start', 'fetch', 'ownCall'];

function configFor({ session }: Origin, runtime: Runtime): ModConfig {
  const { settings, home } = runtime;
  return { active: settings.enabled && !isHeldOut(session, runtime), settings, artifactsFolder: artifactsFolder(home) };
}

function taskExchange<Kind extends TaskKind>({ kind, origin, ask }: Request<Kind>): Exchange<Runtime> {
  const reply = async (_decision: unknown, runtime: Runtime): Promise<Reply> => {
    const config = configFor(origin, runtime);
    if (!config.active && !WHILE_OFF.includes(kind)) return { config };
    return { config, answer: await TASKS[kind]({ ...runtime, reader }, origin, ask) };
  };
  return { event: { kind: 'idle', origin }, task: { name: kind, deadlineMs: TASK_DEADLINE_MS }, reply };
}

function hookExchange(payload: object, env: NodeJS.ProcessEnv): Exchange<Runtime> | undefined {
  const exchange = decodePayload({ ...payload, spillway_mod: true }, env);
  return (
    exchange && {
      event: exchange.event,
      reply: async (decision, runtime) => ({
        answer: await exchange.reply(decision, runtime),
        config: configFor(exchange.event.origin, runtime),
      }),
    }
  );
}

/** The mod is our own code, from the same release, so only a payload that it passes on is validated. */
export function decodeRequest(input: unknown, env: NodeJS.ProcessEnv): Exchange<Runtime> | undefined {
  const request = input as Request<TaskKind> | Request<'hook'>;
  return request.kind === 'hook' ? hookExchange(request.ask, env) : taskExchange(request);
}
