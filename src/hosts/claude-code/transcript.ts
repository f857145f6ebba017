import type { TranscriptReader } from '../../sessions/reader.ts';
import { contextSize } from './transcript/context-size.ts';
import { LEVERS } from './transcript/levers.ts';
import { readTranscript } from './transcript/read.ts';
import { transcriptFolders, transcriptsUnder } from './transcript-files.ts';

export const reader: TranscriptReader = {
  host: 'claude-code',
  folders: transcriptFolders,
  find: transcriptsUnder,
  read: readTranscript,
  contextSize,
  levers: LEVERS,
};
