import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupedBy } from '../../core/lists.ts';
import { asFields, asList, asName, asText, type Fields, parseFields } from '../../sessions/fields.ts';
import { joinTexts } from '../../sessions/message.ts';
import { type OnUnreadable, type Transcript, type TranscriptReader, UNKNOWN_FORM } from '../../sessions/reader.ts';
import { namesIn } from '../../store/files.ts';
import { query, sessionPaths, sessionStats, splitSessionPath } from '../kit/sqlite.ts';
import { emptyTranscript, parsedRow, textBlocks } from '../kit/transcript-parts.ts';
import { sessionStore } from './folders.ts';
import { type OpencodeMessage, toMessages } from './messages.ts';

/** Each release channel has a database of its own. The other name is that of a session saved by `opencode export`. */
const STORE = /^opencode(?:-[\w.-]+)?\.db$|ses_\w+\.json$/;
/** opencode 2 has tables of its own. It copies older messages there with their ids, and leaves the old tables behind. */
const LAYOUTS = [
  { sessions: 'session', messages: 'message', read: readFirstLayout },
  { sessions: 'session_v2', messages: 'session_message', read: readSecondLayout },
];

interface Session {
  info: Fields;
  messages: OpencodeMessage[];
}

type Parse = (row: Fields) => Fields;

function layoutsIn(database: string): typeof LAYOUTS {
  const tables = query(database, 'SELECT name FROM sqlite_master').map(({ name }) => name);
  const layouts = LAYOUTS.filter(({ sessions }) => tables.includes(sessions));
  if (layouts.length === 0) throw new Error(UNKNOWN_FORM);
  return layouts;
}

function readFirstLayout(database: string, id: string, parse: Parse): OpencodeMessage[] {
  const parts = groupedBy(
    query(database, 'SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id', id),
    (part) => part.message_id,
  );
  return query(database, 'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id', id).map(
    (row) => ({ info: { ...parse(row), id: row.id, sessionID: id }, parts: (parts.get(row.id) ?? []).map(parse) }),
  );
}

/** Gives each message in the form that opencode 1 has. */
function readSecondLayout(database: string, id: string, parse: Parse): OpencodeMessage[] {
  const rows = query(database, 'SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq', id);
  return rows.flatMap((row) => {
    const { content, text, summary, model, ...data } = parse(row);
    const isSummary = row.type === 'compaction' && data.status === 'completed';
    if (row.type !== 'user' && row.type !== 'assistant' && !isSummary) return [];
    const parts = asList(content ?? [{ type: 'text', text: text ?? summary }])
      .map(asFields)
      .map((part) => {
        const state = asFields(part.state);
        const output = state.content && joinTexts(textBlocks(state.content));
        return {
          ...part,
          callID: part.id,
          tool: part.name,
          state: { ...state, output, error: asFields(state.error).message },
        };
      });
    const about = { id: row.id, sessionID: id, role: row.type, modelID: asFields(model).id, summary: isSummary };
    return [{ info: { ...data, ...about }, parts }];
  });
}

function readStored(database: string, id: string, transcript: Transcript): Session {
  const parse: Parse = ({ data }) => parsedRow(asText(data), transcript);
  let about: Fields = {};
  const messages = new Map<unknown, OpencodeMessage>();
  for (const { sessions, read } of layoutsIn(database)) {
    about = query(database, `SELECT * FROM ${sessions} WHERE id = ?`, id)[0] ?? about;
    for (const message of read(database, id, parse)) messages.set(message.info.id, message);
  }
  const info = { directory: about.directory, parentID: about.parent_id, revert: parseFields(asText(about.revert)) };
  return { info, messages: [...messages.values()] };
}

function readExport(path: string, transcript: Transcript): Session {
  const exported = parsedRow(readFileSync(path, 'utf8'), transcript);
  const messages = asList(exported.messages)
    .map(asFields)
    .map(({ info, parts }) => ({ info: asFields(info), parts: asList(parts).map(asFields) }));
  return { info: asFields(exported.info), messages };
}

function read(path: string): Transcript {
  const transcript = emptyTranscript();
  const stored = splitSessionPath(path);
  const { info, messages } = stored ? readStored(...stored, transcript) : readExport(path, transcript);
  const parent = asName(info.parentID);
  // What `/undo` took back stays in the session until the next prompt.
  const undoneFrom = messages.findIndex((message) => message.info.id === (asFields(info.revert).messageID ?? null));
  const rows = messages.flatMap((message, place) =>
    toMessages(message, parent).map((row) =>
      undoneFrom >= 0 && place >= undoneFrom ? { ...row, isRewound: true } : row,
    ),
  );
  return { ...transcript, messages: rows, isSubagent: parent !== undefined, cwd: asName(info.directory) };
}

/** The folder also holds snapshots of whole projects, so only its top is looked at. */
function sessionsIn(path: string, onUnreadable?: OnUnreadable): string[] {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  const names = isFile ? [] : namesIn(path).filter((name) => STORE.test(name));
  const stores = isFile ? [path] : names.sort().map((name) => join(path, name));
  const looseFiles = join(path, 'storage', 'message');
  if (stores.length === 0 && existsSync(looseFiles))
    onUnreadable?.(looseFiles, 'Only later versions of opencode, which keep a database, are read.');
  return stores.flatMap((store) => {
    const select = (): Fields[] =>
      layoutsIn(store).flatMap(({ sessions }) => query(store, `SELECT id FROM ${sessions} ORDER BY id`));
    return store.endsWith('.json') ? store : sessionPaths(store, select, onUnreadable);
  });
}

function selectStats(database: string, id: string): Fields[] {
  return layoutsIn(database).flatMap(({ messages }) =>
    query(database, `SELECT count(*) AS size, max(time_updated) AS changed FROM ${messages} WHERE session_id = ?`, id),
  );
}

export const reader: TranscriptReader = {
  host: 'opencode',
  title: 'opencode',
  shortens: /^(?:bash|grep|glob|webfetch)$/,
  folderVariable: 'OPENCODE_DB',
  folders: (env) => [sessionStore(env)],
  find: (folders, onUnreadable) => folders.flatMap((folder) => sessionsIn(folder, onUnreadable)),
  sessionAt: (path) => splitSessionPath(path)?.[1],
  stats: (path) => sessionStats(path, selectStats),
  // A fork gives each message a new id, and keeps its time.
  copyGapMs: 0,
  read,
  canSweep: true,
};
