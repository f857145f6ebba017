import { statSync } from 'node:fs';
import type { Runtime } from '../config/runtime.ts';
import type { ToolResult } from '../core/events.ts';
import type { RequestUsage } from '../core/usage.ts';
import type { Fields } from './fields.ts';
import type { CallResult, Message, ToolCall } from './message.ts';

/** Something that the host lists in every request, whether or not it is used. */
export interface Listing {
  /** `instructions` is a file such as CLAUDE.md, and a `deferred-tool` is listed by its name alone. */
  kind: 'skill' | 'agent' | 'tool' | 'deferred-tool' | 'mcp-instructions' | 'instructions';
  name: string;
  chars: number;
  /** Of a skill or an agent: the characters that listing it by its first sentence would take away. */
  restChars?: number;
  /** The MCP server that it comes from, spelled as in the `target` of a call. */
  server?: string;
}

/** One agent's record. The folds in this folder give its conversation, its requests and its present context. */
export interface Transcript {
  /** Every row in the order written, with the rewound ones and the copies marked. */
  messages: Message[];
  isSubagent: boolean;
  /** The folder that the session started in. */
  cwd?: string;
  /** The version of the host that it started on. */
  hostVersion?: string;
  /** Requests that were logged here and are no reply of this agent. */
  sideRequests: RequestUsage[];
  /** Each once, at its latest size. Empty where the host does not record them. */
  listings: Listing[];
  skippedLines: number;
}

/** One of these changes whenever the transcript does. */
export interface TranscriptStats {
  size: number;
  mtimeMs: number;
}

/** A recorded result as a hook would have been given it, and what the host would make of a replacement. */
export interface HookedResult {
  result: ToolResult;
  asSent(shown: string): string;
}

/** The commands that `advise` gives for changing the host's own set-up. */
export interface HostCommands {
  cacheLifetime(ms: number): string;
  compactAt(tokens: number): string;
  disablePlugin(name: string): string;
  disableServer(name: string): string;
  hideSkills(names: readonly string[]): string;
  hideAgents(names: readonly string[]): string;
  stopExtras(on: Pick<ClientSetup, 'suggests' | 'recaps'>): string;
  edit(path: string): string;
}

/** What today's version of a host does by itself, as this user has set it up. */
export interface ClientSetup {
  /** The size of context at which it summarises. It is infinite where the user has turned that off. */
  compactsAt: number;
  isWindowChosen: boolean;
  /** On the 1-hour cache it summarises a context this large once the user has been away this long. */
  idleSummary?: { fromTokens: number; afterMs: number };
  /** Absent where the account decides, which each request's usage shows. */
  cacheLifetimeMs?: number;
  isLifetimeChosen: boolean;
  /** It asks the model for a next prompt after each turn, and for a recap after each absence. */
  suggests: boolean;
  recaps: boolean;
  isTurnedOff(listing: Listing): boolean;
}

/** What `replay` and `stats` must know of a host to price each way of saving on it. */
export interface HostLevers {
  setup(env: NodeJS.ProcessEnv, projectRoot: string): ClientSetup;
  /** Whether the project in `cwd` defines this skill or agent itself. */
  isOwn(listing: Listing, cwd: string): boolean;
  /** The tools that may be deferred, with their sizes in tokens, and the tool that loads them. */
  deferrableTools: Record<string, number>;
  loadTool: string;
  commands: HostCommands;
  /** `cut-by-host`: the transcript has only the start of the output. */
  asHooked(call: ToolCall, result: CallResult): HookedResult | 'cut-by-host' | undefined;
}

/** What a transcript's path says of the requests in it. */
export interface Place {
  project: string;
  session: string;
  agent?: string;
}

/** Counts usage quickly, in JSON Lines whose rows each say all of their own requests. */
export interface UsageScan {
  /** A line without this ASCII text holds no usage, and is never parsed. */
  marker: string;
  requestsInRow(row: Fields): RequestUsage[];
  /** Text that a line shares with an earlier one only if it repeats that one's usage, so that it need not be parsed. */
  usageText(line: string): string | undefined;
  placeOf(path: string, nameInFolder: string): Place;
}

export type OnUnreadable = (path: string, reason: string) => void;

export const UNKNOWN_FORM = 'It is in a form that this version of Spillway does not know.';

/** How a host finds and parses its own transcripts. Each exports one as `reader` from `src/hosts/<name>/transcript.ts`. */
export interface TranscriptReader {
  host: string;
  /** The host's name in a sentence. */
  title: string;
  /** The environment variable that moves its transcripts. */
  folderVariable: string;
  /** Where the host keeps this user's transcripts. The folders need not exist. */
  folders(env: NodeJS.ProcessEnv): string[];
  /** The transcripts under some folders, subagents' included, in a stable order. */
  find(folders: readonly string[], onUnreadable?: OnUnreadable): string[];
  /** Torn lines and unknown rows are passed over. With `fromByte`, a reader may leave out what lies before it. */
  read(path: string, fromByte?: number): Transcript;
  /** For a host whose paths tell that, so that a list of sessions need not read them. */
  isSubagent?(path: string): boolean;
  /** For a host whose hooks name a session but not its transcript. */
  sessionAt?(path: string): string | undefined;
  usageScan?: UsageScan;
  /** For a host that copies a reply to another session under a new id: how much later the copy's time can be. */
  copyGapMs?: number;
  /** For a host whose transcripts are not files of their own. */
  stats?(path: string): TranscriptStats | undefined;
  /** The context after the last reply, without reading the whole transcript. It is 0 when unknown or just compacted. */
  contextSize?(path: string): number;
  /** For a host on which Spillway can summarise early, ping and defer tools. */
  levers?: HostLevers;
  /** For one on which it can sweep. A replay of any other only shortens results. */
  canSweep?: boolean;
  /** For a host without `levers`: the names of the tools whose results can be replaced there, apart from reads. */
  shortens?: RegExp;
  /** What a replayed saving depends on that today's version of the host may not give. */
  caveat?: string;
}

/** What the features that read sessions are given. `reader` is that of the host in hand, if it has one. */
export interface SessionRuntime extends Runtime {
  reader: TranscriptReader | undefined;
  /** The whole conversation, from a host that hands it over and has no transcript to read. */
  conversation?: Message[];
}

/** Undefined where the path names no transcript. */
export function transcriptStats(reader: Pick<TranscriptReader, 'stats'>, path: string): TranscriptStats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats : reader.stats?.(path);
}

export function findTranscripts(reader: TranscriptReader, env: NodeJS.ProcessEnv): string[] {
  return reader.find(reader.folders(env));
}
