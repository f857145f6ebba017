import type { TranscriptReader } from '../../sessions/reader.ts';
import { contextSize } from './transcript/context-size.ts';
import { LEVERS } from './transcript/levers.ts';
import { isSubagentFile, placeOf } from './transcript/place.ts';
import { readTranscript } from './transcript/read.ts';
import { transcriptFolders, transcriptsUnder } from './transcript-files.ts';
import { requestsInRow, usageText } from './usage-row.ts';

export const reader: TranscriptReader = {
  host: 'claude-code',
  title: 'Claude Code',
  folderVariable: 'CLAUDE_CONFIG_DIR',
  folders: transcriptFolders,
  find: transcriptsUnder,
  read: readTranscript,
  isSubagent: isSubagentFile,
  // A search is quickest from a rare first character, so the marker has no opening quote.
  usageScan: { marker: 'usage"', requestsInRow, usageText, placeOf },
  contextSize,
  levers: LEVERS,
};
