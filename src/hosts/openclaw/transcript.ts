import { join } from 'node:path';
import { asText, type Fields, jsonRows, parseFields, zstdText } from '../../sessions/fields.ts';
import { findFiles } from '../../sessions/find-files.ts';
import type { Transcript, TranscriptReader } from '../../sessions/reader.ts';
import { addPiEntries } from '../kit/pi-entries.ts';
import { query, sessionPaths, sessionStats, splitSessionPath } from '../kit/sqlite.ts';
import { emptyTranscript, type ToolKinds } from '../kit/transcript-parts.ts';
import { stateFolder } from './locations.ts';

const KINDS: ToolKinds = {
  shell: /^(?:exec|bash|process)$/,
  read: /^read$/,
  search: /^(?:grep|find|ls)$/,
  fetch: /^web_(?:fetch|search)$/,
  edit: /^(?:edit|write|apply_patch)$/,
  agent: /^(?:sessions_spawn|subagents)$/,
};

/** The database, and the files of older releases, which keep their name and gain an ending when archived. */
const STORE = /^openclaw-agent\.sqlite$|(?<!\.trajectory)\.jsonl(?:\.(?:deleted|reset)\.[\w.:-]+)?$/;
const SESSIONS = 'SELECT DISTINCT session_id AS id FROM transcript_events ORDER BY 1';
const STATS = 'SELECT count(*) AS size, max(created_at) AS changed FROM transcript_events WHERE session_id = ?';
const EVENTS = 'SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq';

/** A large event is stored compressed. */
function eventText({ event_json: plain, event_zstd: packed }: Fields): string {
  return plain || !(packed instanceof Uint8Array) ? asText(plain) : zstdText(packed);
}

function read(path: string): Transcript {
  const transcript = emptyTranscript();
  const stored = splitSessionPath(path);
  if (!stored) return addPiEntries(transcript, [...jsonRows(path, transcript)], KINDS);
  const rows = query(stored[0], EVENTS, stored[1]);
  const entries = rows.map((row) => parseFields(eventText(row))).filter((entry) => entry !== undefined);
  return addPiEntries({ ...transcript, skippedLines: rows.length - entries.length }, entries, KINDS);
}

export const reader: TranscriptReader = {
  host: 'openclaw',
  title: 'OpenClaw',
  shortens: /^(?:exec|web_fetch)$/,
  folderVariable: 'OPENCLAW_STATE_DIR',
  folders: (env) => [join(stateFolder(env), 'agents')],
  find: (folders, onUnreadable) =>
    findFiles(folders, STORE, onUnreadable).flatMap((path) =>
      path.endsWith('.sqlite') ? sessionPaths(path, () => query(path, SESSIONS), onUnreadable) : path,
    ),
  sessionAt: (path) => splitSessionPath(path)?.[1],
  stats: (path) => sessionStats(path, (database, session) => query(database, STATS, session)),
  read,
};
