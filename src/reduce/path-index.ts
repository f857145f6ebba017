import { countedForModel } from '../core/figures.ts';
import { groupedBy } from '../core/lists.ts';

/** A file with something hidden, and how much, if that is worth saying. */
interface HiddenFile {
  path: string;
  count?: number;
}

/** No path takes fewer characters than this in a label, which rules out a hopeless attempt cheaply. */
const MIN_CHARS_PER_NAME = 4;
/** A folder that holds all the files is named once, if it is this long. */
const MIN_ROOT_CHARS = 20;
const MAX_FOLDER_DEPTH = 12;
const MAX_NAMED_PATHS = 5000;

function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

function byName(all: readonly HiddenFile[]): string {
  let root = folderOf(all[0]?.path ?? '');
  while (!all.every(({ path }) => path.startsWith(root))) root = folderOf(root.slice(0, -1));
  if (root.length < MIN_ROOT_CHARS) root = '';
  const files = all.map((file) => ({ ...file, path: file.path.slice(root.length) }));
  const folders = [...groupedBy(files, ({ path }) => folderOf(path))].map(([folder, members]) => {
    const names = members.map(({ path, count }) => `${path.slice(folder.length)}${count ? ` ×${count}` : ''}`);
    return folder && names.length > 1 ? `${folder}{${names.join(', ')}}` : `${folder}${names.join(', ')}`;
  });
  return root && files.length > 1 ? `${root}{${folders.join(', ')}}` : root + folders.join(', ');
}

/** How many files lie under each folder at a depth. Gives undefined if there are more than `limit` folders. */
function byFolder(files: readonly HiddenFile[], depth: number, limit: number): string | undefined {
  if (files.length === 0) return '';
  const upToDepth = new RegExp(`^(?:[^/\\\\]*[/\\\\]){0,${depth}}`);
  const members = groupedBy(files, ({ path }) => upToDepth.exec(path)?.[0] ?? '');
  if (members.size > limit) return undefined;
  const folders = [...members].map(([folder, { length }]) => ({ path: folder.slice(0, -1) || '.', count: length }));
  return `${countedForModel(files.length, 'file')} under ${byName(folders)}`;
}

/** Names the files of every gap if `room` allows, else their folders, as deep as fits, and at the least counts them. */
export function indexOfPaths(gaps: readonly (readonly HiddenFile[])[], room: number): string[] {
  const maxNames = room / MIN_CHARS_PER_NAME;
  const fits = (labels: (string | undefined)[]): labels is string[] =>
    labels.reduce((sum, label) => sum + (label?.length ?? Number.POSITIVE_INFINITY) + 2, 0) <= room;
  const named = gaps.map((files) => (files.length <= maxNames ? byName(files) : undefined));
  if (fits(named)) return named;
  let best = gaps.map((files) => (files.length > 0 ? countedForModel(files.length, 'file') : ''));
  for (let depth = 1; depth <= MAX_FOLDER_DEPTH; depth++) {
    const labels = gaps.map((files) => byFolder(files, depth, maxNames));
    if (!fits(labels) || labels.join() === best.join()) break;
    best = labels;
  }
  return best;
}

/** About the room that it takes to name every one of these files. */
export function indexChars(paths: readonly string[]): number {
  if (paths.length > MAX_NAMED_PATHS) return paths.length * MIN_CHARS_PER_NAME;
  return Math.ceil(byName(paths.map((path) => ({ path }))).length * 1.05);
}
