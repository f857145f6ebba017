import { join, resolve } from 'node:path';
import { expandHome, userHome } from '../../config/home.ts';
import { jsonRows } from '../../sessions/fields.ts';
import { findFiles } from '../../sessions/find-files.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { addPiEntries } from '../kit/pi-entries.ts';
import type { ToolKinds } from '../kit/tool-calls.ts';
import { emptyTranscript } from '../kit/transcript-parts.ts';

const TOOL_KINDS: ToolKinds = {
  shell: /^(?:bash|powershell)$/,
  read: /^read$/,
  search: /^(?:grep|find|ls)$/,
  edit: /^(?:edit|write)$/,
};

function sessionsFolder(env: NodeJS.ProcessEnv): string {
  const own = env.PI_CODING_AGENT_DIR || join(userHome(env), '.pi', 'agent');
  return resolve(expandHome(env.PI_CODING_AGENT_SESSION_DIR || join(own, 'sessions'), env));
}

export const reader: TranscriptReader = {
  host: 'pi',
  title: 'pi',
  folderVariable: 'PI_CODING_AGENT_DIR',
  folders: (env) => [sessionsFolder(env)],
  find: (folders, onUnreadable) => findFiles(folders, /\.jsonl$/, onUnreadable),
  sessionAt: (path) => /_([^_\\/]+)\.jsonl$/.exec(path)?.[1],
  read(path) {
    const transcript = emptyTranscript();
    return addPiEntries(transcript, [...jsonRows(path, transcript)], TOOL_KINDS);
  },
};
