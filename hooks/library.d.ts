/**
 * Opens the store and the settings that the `spillway` command would use in that folder.
 * A fault that the caller can mend is thrown as an error whose `name` is `UserError`.
 */
export function openSpillway(options?: OpenOptions): Spillway;

export interface OpenOptions {
  /** A folder of the project. The default is the working directory. */
  cwd?: string;
  /** Where `SPILLWAY_HOME` and settings such as `SPILLWAY_MAX_INLINE_CHARS` are read. The default is `process.env`. */
  env?: Record<string, string | undefined>;
  /** Use this namespace for memories, skills and summaries, not the project's own. */
  namespace?: string;
  /** The name under which you offer `fetch` to the model. Previews then name it, and not `spillway show`. */
  fetchTool?: string;
  /** The id of one conversation, whose `fetch` then reaches no other's outputs. By default the project's share one. */
  session?: string;
}

/** Every time is in milliseconds since the epoch, and every token count is an estimate. */
export interface Spillway {
  /** Settings that were given and set aside, each with the reason. */
  readonly warnings: readonly string[];
  /** What a model should be shown of a command's output. Whatever it hides is stored first. */
  reduce(output: string, options?: ReduceOptions): Reduced;
  readonly fetch: FetchTool;
  readonly artifacts: Artifacts;
  readonly memory: Memories;
  /** The memories, skills and summaries that bear on a query, within a budget. */
  context(query: string, options?: ContextOptions): ContextBundle;
  /** Summarises and stores a session: a conversation of your own, or the id or transcript path of a known one. */
  compress(session: string | Conversation, options?: CompressOptions): Promise<Summary>;
}

export interface ReduceOptions {
  command?: string;
  exitCode?: number;
  /** The tool call's id. The same call and output then give the same text each time, so a prompt cache holds. */
  callId?: string;
}

/** The tool with which a model gets back what a preview hides. */
export interface FetchTool {
  description: string;
  /** A JSON Schema. */
  inputSchema: { type: 'object' };
  /** Takes the input as the model wrote it. The message of a `UserError` is meant for the model. */
  run(input: unknown): Promise<string>;
}

export interface Reduced {
  /** A preview, or the output itself where it is small or could not be stored. */
  text: string;
  /** The id of the whole output, when `text` is a preview. */
  artifact?: string;
  /** Why an output could not be stored. */
  warning?: string;
}

export interface Artifacts {
  /** Newest first. */
  list(options?: { session?: string; since?: number; limit?: number }): ArtifactInfo[];
  /** The stored text, or the lines in a range (`40-80`) or those that match a regular expression. */
  read(id: string, options?: { lines?: string; grep?: string }): string;
  /** The lines that best match, from every session. `complete` is false when some artifacts were left unread. */
  search(query: string, options?: { limit?: number; all?: boolean }): Promise<{ hits: Hit[]; complete: boolean }>;
}

export interface ArtifactInfo {
  id: string;
  at: number;
  session: string;
  /** The command, path or address that gave the output. */
  subject: string;
  exitCode?: number;
  lineCount: number;
}

export interface Hit {
  /** The artifact's id. */
  id: string;
  /** From 1. */
  line: number;
  text: string;
}

export type Priority = 'critical' | 'normal' | 'archive';
/** A `user` memory is seen from every project. */
export type Scope = 'project' | 'user';

export interface Memories {
  /** A memory that is saved again keeps its tags and priority, unless they are given. */
  save(key: string, content: string, options?: { tags?: string[]; priority?: Priority; scope?: Scope }): Memory;
  /** The project's memory of this key, else the user-wide one. */
  get(key: string): Memory | undefined;
  list(options?: { query?: string }): Memory[];
  /** Says whether there was such a memory. */
  delete(key: string, options?: { scope?: Scope }): boolean;
}

export interface Memory {
  key: string;
  content: string;
  tags: string[];
  priority: Priority;
  scope: Scope;
  createdAt: number;
  updatedAt: number;
}

export interface ContextOptions {
  /** In tokens, the frame included. */
  budget?: number;
  memories?: boolean;
  skills?: boolean;
  summaries?: boolean;
}

export interface ContextBundle {
  /** Ready for a prompt. Empty when nothing bears on the query. */
  renderedText: string;
  tokens: number;
  /** Best first. */
  items: { id: string; kind: 'memory' | 'skill' | 'summary'; score: number; text: string }[];
}

export interface Message {
  role: 'user' | 'assistant';
  text: string;
}

export interface Conversation {
  /** A later summary of this id replaces the earlier one. */
  id: string;
  messages: readonly Message[];
}

export interface CompressOptions {
  /** The most the summary takes, as a share of the session, from 0.01 to 0.9. */
  ratio?: number;
  /** Keep this many of the latest messages whole, room allowing. */
  keep?: number;
  summariser?: Summariser;
}

/**
 * Writes the body of a summary in place of the built-in extract. Its input is masked. Its output is masked, labelled
 * as lossy, and refused unless it is smaller than the session.
 */
export type Summariser = (request: {
  /** What was typed and said, without tool traffic. */
  messages: Message[];
  /** The built-in summary, which also tells of files, commits and failed commands. */
  extract: string;
  maxTokens: number;
}) => string | Promise<string>;

export interface Summary {
  id: string;
  text: string;
  tokens: number;
  originalTokens: number;
}
