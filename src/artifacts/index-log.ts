import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { appendRecord, namesIn, readLog } from '../store/files.ts';
import { sessionFolder, sessionsFolder } from '../store/layout.ts';

export const INDEX_FILE = 'index.jsonl';
/** In place of a rule's name, on the artifact that holds a conversation as it was before a summary. */
export const CONVERSATION_RULE = 'conversation';
/** Starts the name under which `spillway run` and the library store a day's outputs for a person or a script. */
export const TERMINAL_SESSION = 'terminal-';
export const ARTIFACT_ID = /^[a-z0-9]{8}$/;

/** Everything about an artifact except its text. It stands in the artifact's file and in its session's index. */
export const artifactInfoSchema = z.object({
  version: z.literal(1),
  id: z.string().check(z.regex(ARTIFACT_ID)),
  at: z.number(),
  host: z.string(),
  session: z.string(),
  agent: z.optional(z.string()),
  project: z.string(),
  tool: z.string(),
  subject: z.string(),
  /** All of a command that `subject` shortens or puts on one line, less the text of its here-documents. */
  command: z.optional(z.string()),
  exitCode: z.optional(z.number()),
  rule: z.string(),
  lineCount: z.number(),
  chars: z.number(),
  summary: z.array(z.string()),
  /** How many secrets were masked. */
  masked: z.optional(z.number()),
  /** Why this is not the whole output. */
  partial: z.optional(z.string()),
  /** Set where this is what the agent gave a tool, and not what the tool answered. */
  isInput: z.optional(z.boolean()),
  /** A fingerprint of the call and the text, by which a later compaction knows that this is stored. */
  print: z.optional(z.string()),
});

export type ArtifactInfo = z.infer<typeof artifactInfoSchema>;

/** What a permission rule must judge. On the one line of a subject, a here-document would read as more commands. */
export function commandOf({ command, subject }: ArtifactInfo): string {
  return command ?? subject.split('<<', 1).join('');
}

export function indexArtifact(home: string, info: ArtifactInfo): void {
  appendRecord(join(sessionFolder(home, info.session), INDEX_FILE), info);
}

/** Newest first. A pruned artifact stays listed, because a live log is never rewritten. */
export function readIndex(path: string): ArtifactInfo[] {
  const byId = new Map(readLog(path, artifactInfoSchema).records.map((info) => [info.id, info]));
  return [...byId.values()].reverse().sort((a, b) => b.at - a.at);
}

export function sessionArtifacts(home: string, session: string): ArtifactInfo[] {
  return readIndex(join(sessionFolder(home, session), INDEX_FILE));
}

interface IndexFile {
  path: string;
  changedAt: number;
  bytes: number;
}

/** Every session's index, the latest to change first. */
export function indexFiles(home: string): IndexFile[] {
  return namesIn(sessionsFolder(home))
    .flatMap((name): IndexFile[] => {
      const path = join(sessionsFolder(home), name, INDEX_FILE);
      const stats = name.startsWith('.') ? undefined : statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, changedAt: stats.mtimeMs, bytes: stats.size }] : [];
    })
    .sort((a, b) => b.changedAt - a.changedAt);
}
