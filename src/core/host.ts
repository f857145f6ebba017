import type { Decision } from './decisions.ts';
import type { HookEvent, Origin } from './events.ts';
import type { StatusPayload } from './status.ts';

/** An event for the pipeline, and how to answer it. */
export interface EventCall<Runtime> {
  event: HookEvent;
  /** The host's reply to a decision, as a JSON value. Undefined is silence. */
  reply(decision: Decision, runtime: Runtime): unknown;
}

/** Work that is no event of the pipeline's. What `run` gives is the host's reply. */
export interface Task<Runtime> {
  /** Its name in a fault's record. */
  task: string;
  origin: Origin;
  /** For work that may take longer than `hookDeadlineMs`. */
  deadlineMs?: number;
  run(runtime: Runtime): unknown;
}

/** One call from a host, understood. */
export type HostCall<Runtime> = (EventCall<Runtime> | Task<Runtime>) & {
  /** The call would write a mask or a stub. The first time that `key` is seen, `refuse` gives the reply instead. */
  challenge?: { key: string; refuse(): unknown };
};

/** Gives undefined for a payload that is none of our business, and throws for one that it cannot read. */
type Decoder<Runtime> = (payload: unknown, env: NodeJS.ProcessEnv) => HostCall<Runtime> | undefined;

/** The reply that tells the user of a fault and changes nothing else. It never throws. */
type FaultReply = (cause: string, payload: unknown, env: NodeJS.ProcessEnv) => unknown;

export interface Finding {
  /** `limited`: it works, with less than it could do. `problem`: the user has something to mend. */
  level: 'ok' | 'limited' | 'problem';
  topic: string;
  detail: string;
}

export interface SetupContext {
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** The `hooks/` folder of this installation. */
  pluginRoot: string;
  /** A copy of the plugin that the host is given for one run, with no install. */
  pluginDir?: string;
}

export interface HostSetup {
  isPresent(context: SetupContext): boolean;
  isInstalled(context: SetupContext): boolean;
  /** Harmless when repeated. Gives the lines to tell the user. */
  install(context: SetupContext): string[] | Promise<string[]>;
  uninstall(context: SetupContext): string[] | Promise<string[]>;
  /** What is active and what is not, for a host where Spillway is installed. */
  check(context: SetupContext): Finding[] | Promise<Finding[]>;
}

interface HostRow<Runtime, Reader> {
  /** For a host that Spillway can be installed in. */
  setup?(): Promise<{ setup: HostSetup }>;
  /** For a host that runs us as a command hook. */
  codec?(): Promise<{ decode: Decoder<Runtime>; faultReply?: FaultReply }>;
  /** For a host whose transcripts we can read. */
  transcript?(): Promise<{ reader: Reader }>;
  /** For a host that can run `spillway statusline`. */
  status?(): Promise<{ parseStatusPayload(text: string): StatusPayload }>;
}

export type HostTable<Runtime, Reader = unknown> = Readonly<Record<string, HostRow<Runtime, Reader>>>;
