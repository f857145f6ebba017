import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { keepWithSession } from '../../artifacts/session-life.ts';
import type { Runtime } from '../../config/runtime.ts';
import { readUserText } from '../../config/user-file.ts';
import type { Origin } from '../../core/events.ts';
import { UserError } from '../../core/user-error.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { despiteFaults } from '../../store/faults.ts';
import { namesIn, writeAtomically } from '../../store/files.ts';
import { projectFolder } from '../../store/layout.ts';
import { wholeProjectFolder } from '../../store/namespace.ts';
import { type CheckpointDocument, parseCheckpoint, renderCheckpoint } from './document.ts';

const RECENT = 10;
/** Earlier releases moved all but the recent ones here. */
const ARCHIVE = 'archive';
export const MAX_CHECKPOINT_BYTES = 200_000;

export interface Checkpoint extends CheckpointDocument {
  id: string;
  path: string;
  text: string;
}

const folderOf = (runtime: Runtime): string => join(wholeProjectFolder(runtime), 'checkpoints');

function pathsIn(folder: string): string[] {
  const names = namesIn(folder).filter((name) => name.endsWith('.md'));
  return names.sort((a, b) => (a < b ? 1 : -1)).map((name) => join(folder, name));
}

/** Newest first: the recent ones, or all. */
export function checkpointPaths(runtime: Runtime, withOld: boolean = false): string[] {
  // Release 0.1.0 kept a submodule's checkpoints apart.
  const folders = new Set([folderOf(runtime), join(projectFolder(runtime.home, runtime.project.key), 'checkpoints')]);
  return [...folders].flatMap((folder) =>
    withOld ? [...pathsIn(folder), ...pathsIn(join(folder, ARCHIVE))] : pathsIn(folder).slice(0, RECENT),
  );
}

export function newCheckpointPath(runtime: Runtime, at: number): string {
  const path = join(folderOf(runtime), `${new Date(at).toISOString().replace(/[-:.]/g, '')}.md`);
  return existsSync(path) ? newCheckpointPath(runtime, at + 1) : path;
}

/** One that the user did not ask for goes when the host's copy of its session does. */
export function writeCheckpoint(
  runtime: Runtime,
  origin: Origin,
  path: string,
  document: CheckpointDocument,
): Checkpoint {
  const { text } = maskSecrets(renderCheckpoint(document), runtime);
  writeAtomically(path, text);
  if (document.header.writer !== 'save') keepWithSession(runtime.home, origin, path);
  return { id: basename(path, '.md'), path, text, ...parseCheckpoint(text) };
}

/** Follows a checkpoint into the archive, where an earlier release may have moved it. */
export function readCheckpoint(named: string): Checkpoint {
  const archived = join(dirname(named), ARCHIVE, basename(named));
  const path = !existsSync(named) && existsSync(archived) ? archived : named;
  const text = readUserText(path, 2 * MAX_CHECKPOINT_BYTES);
  const document = parseCheckpoint(text);
  const { version = '1' } = document.header;
  if (version !== '1') throw new UserError(`${path} has version ${version}, which needs a later Spillway.`);
  return { id: basename(path, '.md'), path, text, ...document };
}

/** One that is gone or damaged is recorded for `doctor`. */
export function checkpointIfWhole(home: string, path: string): Checkpoint | undefined {
  return despiteFaults(home, 'checkpoint', () => readCheckpoint(path));
}

/** By id, a unique start of one, or path; this project's newest if none is named. It never takes another instead. */
export function findCheckpoint(runtime: Runtime, wanted?: string): Checkpoint {
  const paths = checkpointPaths(runtime, true);
  const matches = paths.filter((path) => basename(path).startsWith(wanted ?? ''));
  if (matches[0] && (wanted === undefined || matches.length === 1)) return readCheckpoint(matches[0]);
  if (wanted === undefined)
    throw new UserError('This project has no checkpoint yet. Each compaction writes one, and so does /spillway:save.');
  if (/[\\/]|\.md$/.test(wanted)) {
    const path = resolve(runtime.cwd, wanted);
    if (existsSync(path) || paths.some((known) => basename(known) === basename(path))) return readCheckpoint(path);
  }
  const ids = (matches.length > 0 ? matches : paths).slice(0, 5).map((path) => basename(path, '.md'));
  const cause = matches.length > 0 ? `${wanted} starts more than one id.` : `There is no checkpoint ${wanted}.`;
  throw new UserError(`${cause}${ids.length > 0 ? ` The newest are ${ids.join(', ')}.` : ''}`);
}
