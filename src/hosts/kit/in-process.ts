import type { Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import type { AfterToolEvent, LifecycleEvent, Origin, PromptEvent, ToolResult } from '../../core/events.ts';
import type { EventCall, HostCall } from '../../core/host.ts';
import type { Fields } from '../../sessions/fields.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { despiteFaults } from '../../store/faults.ts';

/** A sweep stores some hundreds of artifacts. */
const TASK_DEADLINE_MS = 20_000;

/** What follows a compaction joins the summary, where the host sets no limit. */
const BESIDE_SUMMARY_CHARS = 40_000;

/** The way into the pipeline, which the entry hands to a plugin. It never throws; on a fault it gives undefined. */
export type Respond = (
  host: string,
  decode: () => HostCall<Runtime> | undefined,
  env: NodeJS.ProcessEnv,
  options?: { overrides?: () => Partial<Settings>; onFault?: (cause: string) => void } & Partial<
    Pick<SessionRuntime, 'reader' | 'conversation'>
  >,
) => Promise<unknown>;

/** Does work that is no event of the pipeline's. On a fault, or when Spillway is disabled, it gives undefined. */
export function runTask<Value>(
  { respond, env }: { respond: Respond; env: NodeJS.ProcessEnv },
  origin: Origin,
  name: string,
  work: (runtime: Runtime) => Value | Promise<Value>,
  onFault?: (cause: string) => void,
): Promise<Value | undefined> {
  const call = { task: name, origin, deadlineMs: TASK_DEADLINE_MS, run: work };
  return respond(origin.host, () => call, env, { onFault }) as Promise<Value | undefined>;
}

/** A tool's output, apart from the host's own words around it. */
export interface Unpacked {
  /** Its `hostText` is all that the host would send. */
  result: ToolResult & { hostText: string };
  /** Puts back those of the host's words that the model still needs. */
  wrap(preview: string): string;
}

/** What `wrap` adds is sent with or without us. The ledger does not count it as returned, so it is no baseline either. */
export function withoutWrapping({ result, wrap }: Unpacked): ToolResult {
  return { ...result, hostText: result.hostText.slice(wrap('').length) };
}

type WithoutOrigin<Event> = Event extends unknown ? Omit<Event, 'origin' | 'can'> : never;
export type SessionStep = WithoutOrigin<PromptEvent | LifecycleEvent>;

/** A call whose reply is the text to add for the model. What is meant for the user goes to `notify`. */
export function contextFrom(event: PromptEvent | LifecycleEvent, notify: (notice: string) => void): EventCall<Runtime> {
  const followsSummary = event.kind === 'session-start' && event.source === 'compact';
  return {
    event: followsSummary ? { ...event, can: { ...event.can, maxContextChars: BESIDE_SUMMARY_CHARS } } : event,
    reply(decision, { home }) {
      if (decision.kind !== 'context') return undefined;
      const { notice } = decision;
      // The model still gets its text where the user cannot be told.
      if (notice) despiteFaults(home, `${event.origin.host} notice`, () => notify(notice));
      return decision.text;
    },
  };
}

export type EventBase = Pick<AfterToolEvent, 'origin' | 'can'>;

/** For a host that takes a rewrite as a change to the call's own input. */
export function rewriteInPlace(base: EventBase, callId: string, input: Fields): HostCall<Runtime> | undefined {
  const { command } = input;
  if (typeof command !== 'string') return undefined;
  return {
    event: { kind: 'before-tool', ...base, callId, command, background: false },
    reply(decision) {
      if (decision.kind === 'rewrite') input.command = decision.command;
    },
  };
}
