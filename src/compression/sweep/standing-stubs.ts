import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { markersIn } from '../../core/marker.ts';
import type { Message, ToolCall } from '../../sessions/message.ts';
import { namesIn, readDerived, writeAtomically } from '../../store/files.ts';
import { artifactPath, sessionFolder, sessionsFolder } from '../../store/layout.ts';
import { mapStrings } from './choose.ts';

// Some hosts keep their history whole, and let us edit each request. The same edit must be made every time, or the
// prompt cache is lost, so it is stored.

const FILE = 'stubs.json';

const stubsSchema = z.object({
  version: z.literal(1),
  /** When the history last changed. Earlier thinking that is bound to it is left out. */
  changedAt: z.number(),
  /** By `callKey`. `input` has the strings that were replaced, by their place among the input's strings. */
  calls: z.record(
    z.string(),
    z.object({ result: z.optional(z.string()), input: z.optional(z.record(z.string(), z.string())) }),
  ),
});

export type StandingStubs = z.infer<typeof stubsSchema>;

export type CallStubs = StandingStubs['calls'][string];

const NONE: StandingStubs = { version: 1, changedAt: 0, calls: {} };

/** Some providers number their calls afresh in each reply. A fork keeps both the time and the id. */
export function callKey(replyStartedAt: unknown, callId: unknown): string {
  return `${replyStartedAt} ${callId}`;
}

/** The messages with a `callKey` as each id. Calls that share one cannot be told apart, and become a kind that stays. */
export function withCallKeys(messages: readonly Message[]): Message[] {
  let startedAt: number | undefined;
  return messages.map((message) => {
    if (message.role === 'assistant') startedAt = message.startedAt;
    const calls = message.calls.map((call): ToolCall => {
      const isShared = message.calls.some((other) => other !== call && other.id === call.id);
      return { ...call, id: callKey(startedAt, call.id), kind: isShared ? 'other' : call.kind };
    });
    const results = message.results.map((result) => ({ ...result, callId: callKey(startedAt, result.callId) }));
    return { ...message, calls, results };
  });
}

export function stubbedInput(input: unknown, replaced: Record<string, string>): ToolCall['input'] {
  return mapStrings(input, (text, place) => replaced[place] ?? text);
}

function save(home: string, session: string, stubs: StandingStubs): StandingStubs {
  writeAtomically(join(sessionFolder(home, session), FILE), JSON.stringify(stubs));
  return stubs;
}

const keysIn = (messages: readonly Message[]): string[] => messages.flatMap(({ calls }) => calls.map(({ id }) => id));

/** A fork has a new id, and no host says whose history it has. Of several sessions that share it, any will do. */
function inherited({ home, now }: Runtime, keys: readonly string[]): StandingStubs {
  const [first = NONE, ...others] = (keys.length > 0 ? namesIn(sessionsFolder(home)) : [])
    .flatMap((name) => readDerived(join(sessionsFolder(home), name, FILE), stubsSchema) ?? [])
    .filter(({ calls }) => keys.some((key) => key in calls))
    .sort((a, b) => b.changedAt - a.changedAt);
  return others.every(({ changedAt }) => changedAt === first.changedAt) ? first : { ...first, changedAt: now() };
}

/** Here and below, `messages` are the session's context, with a `callKey` as each call's id. */
export function loadStubs(runtime: Runtime, session: string, messages: readonly Message[]): StandingStubs {
  const own = readDerived(join(sessionFolder(runtime.home, session), FILE), stubsSchema);
  if (own || !runtime.settings.enabled) return own ?? NONE;
  return save(runtime.home, session, inherited(runtime, keysIn(messages)));
}

/** Stores the stubs that stand from now on. */
export function changeStubs({ home, now }: Runtime, session: string, calls: StandingStubs['calls']): StandingStubs {
  return save(home, session, { version: 1, changedAt: now(), calls });
}

/** Takes back the stubs that lead nowhere, so that the host's own text is sent again. Gives `standing` if there are none. */
export function withoutDeadStubs(
  runtime: Runtime,
  session: string,
  standing: StandingStubs,
  messages: readonly Message[],
  hasWayBack: boolean,
): StandingStubs {
  const isPruned = (key: string): boolean =>
    markersIn(JSON.stringify(standing.calls[key])).some(({ id }) => !existsSync(artifactPath(runtime.home, id)));
  const dead = new Set(keysIn(messages).filter((key) => key in standing.calls && (!hasWayBack || isPruned(key))));
  if (dead.size === 0) return standing;
  const calls = Object.fromEntries(Object.entries(standing.calls).filter(([key]) => !dead.has(key)));
  return changeStubs(runtime, session, calls);
}
