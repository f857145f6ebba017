import type { Runtime } from '../../../config/runtime.ts';
import type { Decision } from '../../../core/decisions.ts';
import type { Origin } from '../../../core/events.ts';
import type { HostCall } from '../../../core/host.ts';
import { despiteFaults } from '../../../store/faults.ts';
import { capabilities } from '../capabilities.ts';
import { dropKeptOutputs } from '../failed-output.ts';
import { afterToolEvent, handedSaveTask, unpackCall } from '../finished-call.ts';
import type { Answer, Ask, Events } from '../mod/protocol.ts';
import { asPlainContext } from '../wording.ts';

type Decode<Kind extends keyof Events> = (
  origin: Origin,
  ask: Ask<Kind>,
  env: NodeJS.ProcessEnv,
) => HostCall<Runtime> | undefined;

const contextOf = (decision: Decision): Answer<'prompt'> =>
  decision.kind === 'context' ? { context: asPlainContext(decision.text), notice: decision.notice } : {};

/** The mod has had the client judge the command as it was written, so any rewrite will do. */
const rewrite: Decode<'rewrite'> = (origin, { callId, command }) => {
  const can = { ...capabilities(), rewrite: 'any', usersShell: true } as const;
  return {
    event: { kind: 'before-tool', origin, can, callId, command, background: false },
    reply: (decision): Answer<'rewrite'> => (decision.kind === 'rewrite' ? { command: decision.command } : {}),
  };
};

const result: Decode<'result'> = (origin, { call, way }, env) => {
  const unpacked = unpackCall(call, origin, env);
  if (!unpacked) return undefined;
  const reply = (decision: Decision): Answer<'result'> => {
    if (decision.kind !== 'page' && decision.kind !== 'replace') return {};
    const { text, artifact } = decision;
    if (decision.kind === 'page') return { output: unpacked.repack(text), context: decision.warning, artifact };
    if (call.error !== undefined) return { text: String(unpacked.repack(text)), artifact };
    // The client numbers a replaced Read from its first line, which would give a preview false line numbers.
    return unpacked.result.tool === 'read' ? { text, artifact } : { output: unpacked.repack(text), artifact };
  };
  const event = afterToolEvent(call, unpacked, origin, { ...capabilities(way), replace: true });
  return handedSaveTask(unpacked, origin, (output): Answer<'result'> => ({ output })) ?? { event, reply };
};

/** The mod's requests that go through the pipeline. */
export const EVENTS: { [Kind in keyof Events]: Decode<Kind> } = {
  rewrite,
  result,
  prompt: (origin, { text, way }) => ({
    event: { kind: 'prompt', origin, can: capabilities(way), text },
    reply: contextOf,
  }),
  stop: (origin, { lastMessage }, env) => ({
    event: { kind: 'turn-end', origin, can: { ...capabilities(), asksForNotes: true }, lastMessage },
    reply(decision, { home }) {
      despiteFaults(home, 'claude-code turn-end', () => dropKeptOutputs(origin.session, env));
      return contextOf(decision);
    },
  }),
};
