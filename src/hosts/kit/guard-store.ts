import { type Artifact, readIntactArtifact } from '../../artifacts/artifact-file.ts';
import { TERMINAL_SESSION } from '../../artifacts/index-log.ts';
import { refusal, sessionReach } from '../../artifacts/reach.ts';
import { isOwnTool, storeCommands } from '../../artifacts/store-names.ts';
import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import { challengeCall } from '../../core/write-guard.ts';
import { artifactsFolder } from '../../store/layout.ts';

interface GuardedCall {
  /** Called only for a call that a guard must look into. */
  origin(): Origin;
  tool?: string;
  input: Record<string, unknown>;
  /** The host's reply that stops the call and tells the model why. */
  refuse(reason: string): unknown;
}

/** Adds the check for masks and stubs to whatever else is done before a call. */
export function guardWrites(
  exchange: HostCall<Runtime> | undefined,
  { origin, tool = '', input, refuse }: GuardedCall,
): HostCall<Runtime> | undefined {
  const found = challengeCall(tool, input);
  if (!found) return exchange;
  const otherwise = exchange ?? { task: 'write-guard', origin: origin(), run: () => undefined };
  return { ...otherwise, challenge: { key: found.key, refuse: () => refuse(found.reason) } };
}

const PLACE_FIELD = /^(?:command|(?:file_?|dir_)?paths?)$/i;
const STORE_FILE = /(?:\.spillway|SPILLWAY_HOME\}?)[\\/]artifacts(?:[\\/]([a-z0-9]{8})\.json)?/g;
const WHOLE_STORE =
  'Not done: Spillway’s store holds other sessions’ outputs too. Name one file in it, as a [spillway ID: …] note does.';

/** The id of each artifact whose file a call names, and undefined where it names their folder or a pattern in it. */
function namedFiles(input: GuardedCall['input'], env: NodeJS.ProcessEnv): (string | undefined)[] {
  const folder = artifactsFolder(spillwayHome(env));
  return Object.entries(input)
    .flatMap(([field, value]) => (PLACE_FIELD.test(field) ? String(value).split('<<', 1) : []))
    .flatMap((text) => Array.from(text.replaceAll(folder, '.spillway/artifacts').matchAll(STORE_FILE), ([, id]) => id));
}

/** The whole ids that a call gives our MCP server or our CLI, which the host may not tell whose call it is. */
function shownIds({ tool = '', input }: GuardedCall): string[] {
  const isServers = isOwnTool(tool) && tool.endsWith('show');
  const calls = isServers
    ? [String(input.id)]
    : storeCommands(String(input.command)).filter((each) => each.startsWith('show'));
  return calls.flatMap((each) =>
    each.includes('--everywhere') ? [] : (each.toLowerCase().match(/\b[a-z0-9]{8}\b/g) ?? []),
  );
}

/**
 * The write guard, and a check of what a call reads from the store's files, for a host that may not ask before it
 * reads outside the project.
 */
export function guardCall(
  otherwise: HostCall<Runtime> | undefined,
  call: GuardedCall,
  env: NodeJS.ProcessEnv,
): HostCall<Runtime> | undefined {
  const [files, shown] = [namedFiles(call.input, env), shownIds(call)];
  if (files.length + shown.length === 0) return guardWrites(otherwise, call);
  const origin = call.origin();
  const run = (runtime: Runtime): unknown => {
    const reach = sessionReach(runtime, origin.session);
    const open = (id?: string): Artifact | [] => (id && readIntactArtifact(runtime.home, id)) || [];
    // `spillway run` stores outside any session where it is told of none, and `show` judges those by itself.
    const artifacts = [
      ...files.flatMap(open),
      ...shown.flatMap(open).filter(({ session }) => !session.startsWith(TERMINAL_SESSION)),
    ];
    const reason = files.includes(undefined)
      ? WHOLE_STORE
      : artifacts.map((each) => refusal(reach, each)).find(Boolean);
    if (reason) return call.refuse(reason);
    // A command that reads the store is never rewritten.
    return otherwise && 'task' in otherwise ? otherwise.run(runtime) : undefined;
  };
  return guardWrites({ task: 'store-read', origin, run }, call);
}
