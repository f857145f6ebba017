import { basename, join, resolve } from 'node:path';
import { expandHome, userHome } from '../../config/home.ts';
import { findFiles } from '../../sessions/find-files.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { contextSize } from './transcript/context-size.ts';
import { LEVERS } from './transcript/levers.ts';
import { isSubagentFile, placeOf } from './transcript/place.ts';
import { readTranscript } from './transcript/read.ts';
import { requestsInRow, usageText } from './usage-row.ts';

/** Where Claude Code keeps transcripts. `CLAUDE_CONFIG_DIR` may list several folders, with or without `projects`. */
function transcriptFolders(env: NodeJS.ProcessEnv): string[] {
  const home = userHome(env);
  const named = (env.CLAUDE_CONFIG_DIR ?? '')
    .split(',')
    .map((entry) => expandHome(entry.trim(), env))
    .filter(Boolean);
  const usual = [join(env.XDG_CONFIG_HOME || join(home, '.config'), 'claude'), join(home, '.claude')];
  return (named.length > 0 ? named : usual).map((folder) =>
    basename(folder) === 'projects' ? resolve(folder) : resolve(folder, 'projects'),
  );
}

export const reader: TranscriptReader = {
  host: 'claude-code',
  title: 'Claude Code',
  folderVariable: 'CLAUDE_CONFIG_DIR',
  folders: transcriptFolders,
  find: (folders, onUnreadable) => findFiles(folders, /\.jsonl$/, onUnreadable),
  read: readTranscript,
  isSubagent: isSubagentFile,
  // A search is quickest from a rare first character, so the marker has no opening quote.
  usageScan: { marker: 'usage"', requestsInRow, usageText, placeOf },
  contextSize,
  levers: LEVERS,
};
