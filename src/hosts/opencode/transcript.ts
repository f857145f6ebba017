import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupedBy } from '../../core/lists.ts';
import { asFields, asList, asName, asText, type Fields, parseFields } from '../../sessions/fields.ts';
import type { Transcript, TranscriptReader } from '../../sessions/reader.ts';
import { namesIn } from '../../store/files.ts';
import { query, sessionPaths, sessionStats, splitSessionPath } from '../kit/sqlite.ts';
import { emptyTranscript } from '../kit/transcript-parts.ts';
import { sessionStore } from './folders.ts';
import { type OpencodeMessage, toMessages } from './messages.ts';

/** Each release channel has a database of its own. The other name is that of a session saved by `opencode export`. */
const STORE = /^opencode(?:-[\w.-]+)?\.db$|ses_\w+\.json$/;
const SESSIONS = 'SELECT id FROM session ORDER BY id';
const STATS = 'SELECT count(*) AS size, max(time_updated) AS changed FROM message WHERE session_id = ?';

interface Session {
  info: Fields;
  messages: OpencodeMessage[];
  skipped: number;
}

function readStored(database: string, id: string): Session {
  let skipped = 0;
  const data = (row: Fields): Fields => {
    const parsed = parseFields(asText(row.data));
    if (!parsed) skipped++;
    return parsed ?? {};
  };
  const [about = {}] = query(database, 'SELECT * FROM session WHERE id = ?', id);
  const parts = groupedBy(
    query(database, 'SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id', id),
    (part) => part.message_id,
  );
  const messages = query(
    database,
    'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id',
    id,
  ).map((row) => ({
    info: { ...data(row), id: row.id, sessionID: id },
    parts: (parts.get(row.id) ?? []).map(data),
  }));
  const info = { directory: about.directory, parentID: about.parent_id, revert: parseFields(asText(about.revert)) };
  return { info, messages, skipped };
}

function readExport(path: string): Session {
  const exported = parseFields(readFileSync(path, 'utf8'));
  const messages = asList(exported?.messages)
    .map(asFields)
    .map(({ info, parts }) => ({ info: asFields(info), parts: asList(parts).map(asFields) }));
  return { info: asFields(exported?.info), messages, skipped: exported ? 0 : 1 };
}

function read(path: string): Transcript {
  const stored = splitSessionPath(path);
  const { info, messages, skipped } = stored ? readStored(...stored) : readExport(path);
  const parent = asName(info.parentID);
  // What `/undo` took back stays in the session until the next prompt.
  const undoneFrom = messages.findIndex((message) => message.info.id === (asFields(info.revert).messageID ?? null));
  const rows = messages.flatMap((message, place) =>
    toMessages(message, parent).map((row) =>
      undoneFrom >= 0 && place >= undoneFrom ? { ...row, isRewound: true } : row,
    ),
  );
  return {
    ...emptyTranscript(),
    messages: rows,
    isSubagent: parent !== undefined,
    cwd: asName(info.directory),
    skippedLines: skipped,
  };
}

/** The folder also holds snapshots of whole projects, so only its top is looked at. */
function storesIn(path: string): string[] {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return [path];
  return namesIn(path)
    .filter((name) => STORE.test(name))
    .sort()
    .map((name) => join(path, name));
}

export const reader: TranscriptReader = {
  host: 'opencode',
  title: 'opencode',
  shortens: /^(?:bash|grep|glob|webfetch)$/,
  folderVariable: 'OPENCODE_DB',
  folders: (env) => [sessionStore(env)],
  find: (folders, onUnreadable) =>
    folders
      .flatMap(storesIn)
      .flatMap((path) => (path.endsWith('.json') ? path : sessionPaths(path, SESSIONS, onUnreadable))),
  sessionAt: (path) => splitSessionPath(path)?.[1],
  stats: (path) => sessionStats(path, STATS),
  read,
  canSweep: true,
};
