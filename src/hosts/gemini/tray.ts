import { accessSync, constants, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { MARKER_START } from '../../core/marker.ts';
import { DAY_MS } from '../../core/time.ts';
import { ifPresent, makeFolder, namesIn, writeAtomically } from '../../store/files.ts';
import { artifactsFolder, sessionFolder } from '../../store/layout.ts';
import { copyArtifact, isOrphan } from '../kit/artifact-copies.ts';
import type { Call } from '../kit/command-hooks/payload.ts';
import { userFolder } from './client-settings.ts';

// A hook can swap a result only for that of another tool call, and the one that needs no approval is `read_file`.
// Outside the workspace it opens only the client's temporary folder for the project. The tray is our folder in there.

const TRAY = 'spillway';
/** `read_file` cuts a longer line. */
export const MAX_LINE_CHARS = 2000;
/** `read_file` takes a file with this ending for text without looking, where it might guess another to be binary. */
const REPLY_ENDING = '.ts';
const UNTRUSTED_ENDING = '.untrusted';

interface TailCall {
  name: 'read_file';
  args: { file_path: string; start_line: number; end_line: number };
}

/** The client keeps a session's record under `chats` in the project's temporary folder. */
export function trayBeside(transcript: string | null | undefined): string | undefined {
  const at = transcript?.lastIndexOf(`${sep}chats${sep}`) ?? -1;
  return transcript && at > 0 ? join(transcript.slice(0, at), TRAY) : undefined;
}

export function allTrays(env: NodeJS.ProcessEnv): string[] {
  const projects = join(userFolder(env), 'tmp');
  return namesIn(projects)
    .map((project) => join(projects, project, TRAY))
    .filter(existsSync);
}

/**
 * The file that says that `read_file` has run since the client started, with no policy given by a flag. Otherwise
 * something that we cannot see may deny it, and the model would get that denial in place of its result.
 */
export function readProof(env: NodeJS.ProcessEnv, session: string): string {
  return join(sessionFolder(spillwayHome(env), session), 'reads-files');
}

/** Replies that the client never read. */
export function unreadReplies(tray: string, session?: string): string[] {
  const start = session === undefined ? '' : fingerprint(session);
  return namesIn(tray).filter((name) => name.startsWith(start) && name.endsWith(REPLY_ENDING));
}

/**
 * Whether the client can be expected to read a reply. An unread one may mean that a rule we cannot see stops it, and
 * in a workspace that holds the tray, such as a home folder, an ignore file may hide it.
 */
export function isUsable(tray: string, session: string, cwd: string): boolean {
  const mayBeIgnored =
    tray.startsWith(cwd + sep) && ['.git', '.geminiignore'].some((name) => existsSync(join(cwd, name)));
  if (mayBeIgnored || unreadReplies(tray, session).length > 0) return false;
  makeFolder(tray);
  accessSync(tray + sep, constants.W_OK);
  return true;
}

/** Leaves text in the tray, and gives the call that has the client send it in place of a result. */
export function leaveReply(tray: string, session: string, text: string): TailCall {
  const path = join(tray, `${fingerprint(session)}-${process.pid}${REPLY_ENDING}`);
  const folded = text.replace(new RegExp(`^.{${MAX_LINE_CHARS + 1},}`, 'gm'), (line) =>
    line.replace(new RegExp(`.{${MAX_LINE_CHARS}}(?=.)`, 'g'), '$&\n'),
  );
  writeAtomically(path, folded);
  return { name: 'read_file', args: { file_path: path, start_line: 1, end_line: folded.split('\n').length } };
}

export function dropReply(tray: string, path: string): void {
  if (dirname(resolve(path)) === tray && path.endsWith(REPLY_ENDING)) rmSync(path, { force: true });
}

/** Puts an artifact where `read_file` can open it. */
export function leaveCopy(tray: string, home: string, id: string, isUntrusted: boolean): void {
  copyArtifact(tray, home, id);
  if (isUntrusted) writeAtomically(join(tray, id + UNTRUSTED_ENDING), '');
}

/** Whether a path in the tray leads to any text that first came in untrusted tags. */
export function holdsUntrusted(tray: string, path: string): boolean {
  return !path.endsWith('.json') || existsSync(join(tray, basename(path, '.json') + UNTRUSTED_ENDING));
}

/** Has the way back, in the first line of a preview or a recall, lead to the copies. */
export function leadingToTray(text: string, home: string, tray: string): string {
  return text.replace(/^\[spillway.*/, (line) => line.replace(artifactsFolder(home), () => tray));
}

/**
 * Has a call name the store where it names copies, so that the store's guard judges it. A copy whose preview is in the
 * session's record needs no guard: `/chat resume` brings in another session's previews.
 */
export function namingStore(call: Call, tray: string): Call {
  const { payload, env } = call;
  const record = (): string => ifPresent(() => readFileSync(payload.transcript_path ?? '', 'latin1')) ?? '';
  const isGuarded = (text: string): boolean =>
    text.includes(tray) &&
    !text.endsWith(REPLY_ENDING) &&
    !record().includes(`${MARKER_START}${basename(text, '.json')}:`);
  const fields = Object.entries(payload.tool_input ?? {}).map(([name, value]) => [
    name,
    typeof value === 'string' && isGuarded(value)
      ? value.replaceAll(tray, () => artifactsFolder(spillwayHome(env)))
      : value,
  ]);
  return { ...call, payload: { ...payload, tool_input: Object.fromEntries(fields) } };
}

/** Removes the copies of artifacts that have been pruned, and old replies that were never read. */
export function tidyTray(tray: string, { home, now }: Runtime): void {
  for (const name of namesIn(tray)) {
    const path = join(tray, name);
    const isStale = name.includes(REPLY_ENDING)
      ? (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < now() - DAY_MS
      : isOrphan(name, home);
    if (isStale) rmSync(path, { force: true });
  }
}
