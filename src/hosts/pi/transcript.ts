import { join, resolve } from 'node:path';
import { expandHome, userHome } from '../../config/home.ts';
import { jsonRows } from '../../sessions/fields.ts';
import { findFiles } from '../../sessions/find-files.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { addPiEntries } from '../kit/pi-entries.ts';
import { emptyTranscript, type ToolKinds } from '../kit/transcript-parts.ts';

export function agentFolder(env: NodeJS.ProcessEnv): string {
  return resolve(expandHome(env.PI_CODING_AGENT_DIR || join(userHome(env), '.pi', 'agent'), env));
}

export const TOOL_KINDS: ToolKinds = {
  shell: /^(?:bash|powershell)$/,
  read: /^read$/,
  search: /^(?:grep|find|ls)$/,
  edit: /^(?:edit|write)$/,
  mcp: /^mcp__|^spillway_fetch$/,
};

function sessionsFolder(env: NodeJS.ProcessEnv): string {
  return resolve(expandHome(env.PI_CODING_AGENT_SESSION_DIR || join(agentFolder(env), 'sessions'), env));
}

export const reader: TranscriptReader = {
  host: 'pi',
  title: 'pi',
  shortens: /^(?:bash|powershell|grep|find|ls)$/,
  folderVariable: 'PI_CODING_AGENT_DIR',
  folders: (env) => [sessionsFolder(env)],
  find: (folders, onUnreadable) => findFiles(folders, /\.jsonl$/, onUnreadable),
  sessionAt: (path) => /_([^_\\/]+)\.jsonl$/.exec(path)?.[1],
  // The pi-subagents extension logs each child's replies a second time, with no id.
  copyGapMs: 100,
  canSweep: true,
  read(path) {
    const transcript = emptyTranscript();
    return addPiEntries(transcript, [...jsonRows(path, transcript)], TOOL_KINDS);
  },
};
