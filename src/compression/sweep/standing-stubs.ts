import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import type { Message, ToolCall } from '../../sessions/message.ts';
import { namesIn, readDerived, writeAtomically } from '../../store/files.ts';
import { artifactPath, sessionFolder, sessionsFolder } from '../../store/layout.ts';
import type { Stubs } from './sweep.ts';

// Some hosts keep their history whole, and let us edit each request. The same edit must be made every time, or the
// prompt cache is lost, so it is stored.

const FILE = 'stubs.json';
const STUB_ID = /\[spillway ([a-z0-9]{8}): swept\b/g;

const stubsSchema = z.object({
  version: z.literal(1),
  /** When the history last changed. The thinking of every earlier reply is bound to what it was before, and is left out. */
  changedAt: z.number(),
  /** By `callKey`. `input` has the strings that were replaced, by their place among the input's strings. */
  calls: z.record(
    z.string(),
    z.object({ result: z.optional(z.string()), input: z.optional(z.record(z.string(), z.string())) }),
  ),
});

export type StandingStubs = z.infer<typeof stubsSchema>;

type Input = ToolCall['input'];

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

function mapStrings(input: unknown, replace: (text: string, place: number) => string): Input {
  let place = 0;
  const revive = (_name: string, value: unknown): unknown =>
    typeof value === 'string' ? replace(value, place++) : value;
  return JSON.parse(JSON.stringify(input), revive);
}

export function stubbedInput(input: unknown, replaced: Record<string, string>): Input {
  return mapStrings(input, (text, place) => replaced[place] ?? text);
}

/** A long command keeps its first line before its stub, and that may hold a secret. */
function replacedStrings(runtime: Runtime, original: Input, swept: Input): Record<string, string> {
  const [before = [], after = []] = [original, swept].map((input) => {
    const strings: string[] = [];
    mapStrings(input, (text, place) => (strings[place] = text));
    return strings;
  });
  const masked = (text: string): string => text.replace(/^.*(?=\n)/, (start) => maskSecrets(start, runtime).text);
  return Object.fromEntries(after.flatMap((text, place) => (text === before[place] ? [] : [[place, masked(text)]])));
}

function save(home: string, session: string, stubs: StandingStubs): StandingStubs {
  writeAtomically(join(sessionFolder(home, session), FILE), JSON.stringify(stubs));
  return stubs;
}

/** A fork has a new id, and no host says whose history it has. Of several sessions that share it, any will do. */
function inherited({ home, now }: Runtime, keys: readonly string[]): StandingStubs {
  const [first = NONE, ...others] = namesIn(sessionsFolder(home))
    .map((name) => join(sessionsFolder(home), name, FILE))
    .flatMap((path) => (existsSync(path) && readDerived(path, stubsSchema)) || [])
    .filter(({ calls }) => keys.some((key) => key in calls))
    .sort((a, b) => b.changedAt - a.changedAt);
  return others.every(({ changedAt }) => changedAt === first.changedAt) ? first : { ...first, changedAt: now() };
}

/** `keys` are those of the calls in the session's context. */
export function loadStubs(runtime: Runtime, session: string, keys: readonly string[]): StandingStubs {
  const own = readDerived(join(sessionFolder(runtime.home, session), FILE), stubsSchema);
  if (own || !runtime.settings.enabled) return own ?? NONE;
  return save(runtime.home, session, keys.length > 0 ? inherited(runtime, keys) : NONE);
}

/** Adds a sweep of `messages`, whose ids are `callKey`s. */
export function addStubs(
  runtime: Runtime,
  session: string,
  standing: StandingStubs,
  messages: readonly Message[],
  { results, inputs }: Stubs,
): StandingStubs {
  const calls = { ...standing.calls };
  for (const [key, result] of results) calls[key] = { ...calls[key], result };
  for (const { id, input } of messages.flatMap((message) => message.calls)) {
    const swept = inputs.get(id);
    if (swept) calls[id] = { ...calls[id], input: { ...calls[id]?.input, ...replacedStrings(runtime, input, swept) } };
  }
  return save(runtime.home, session, { version: 1, changedAt: runtime.now(), calls });
}

/** Takes back the stubs that lead nowhere, so that the host's own text is sent again. Gives `standing` if there are none. */
export function withoutDeadStubs(
  { home, now }: Runtime,
  session: string,
  standing: StandingStubs,
  { keys, hasWayBack }: { keys: readonly string[]; hasWayBack: boolean },
): StandingStubs {
  const isPruned = (key: string): boolean =>
    [...JSON.stringify(standing.calls[key]).matchAll(STUB_ID)].some(
      ([, id = '']) => !existsSync(artifactPath(home, id)),
    );
  const dead = new Set(keys.filter((key) => key in standing.calls && (!hasWayBack || isPruned(key))));
  if (dead.size === 0) return standing;
  const calls = Object.fromEntries(Object.entries(standing.calls).filter(([key]) => !dead.has(key)));
  return save(home, session, { version: 1, changedAt: now(), calls });
}
