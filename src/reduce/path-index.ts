import { groupsOf } from './lists.ts';
import { counted } from './markers.ts';

/** A file with something hidden, and how much, if that is worth saying. */
export interface HiddenFile {
  path: string;
  count?: number;
}

/** No path takes fewer characters than this in a label, which rules out a hopeless attempt cheaply. */
const MIN_CHARS_PER_NAME = 4;
const MAX_FOLDER_DEPTH = 12;

function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

function byName(files: readonly HiddenFile[]): string {
  const folders = [...groupsOf(files, ({ path }) => folderOf(path))].map(([folder, members]) => {
    const names = members.map(({ path, count }) => `${path.slice(folder.length)}${count ? ` ×${count}` : ''}`);
    return folder && names.length > 1 ? `${folder}{${names.join(', ')}}` : `${folder}${names.join(', ')}`;
  });
  return folders.join(', ');
}

function countsByFolder(
  counts: Iterable<readonly [string, number]>,
  fold: (path: string) => string,
): Map<string, number> {
  const folders = new Map<string, number>();
  for (const [path, count] of counts) {
    const folder = fold(path);
    folders.set(folder, (folders.get(folder) ?? 0) + count);
  }
  return folders;
}

function byFolder(folders: Map<string, number>): string {
  const files = [...folders.values()].reduce((sum, count) => sum + count, 0);
  const entries = [...folders].map(([folder, count]) => ({ path: folder.slice(0, -1) || '.', count }));
  return files === 0 ? '' : `${counted(files, 'file')} under ${byName(entries)}`;
}

/** Names the files of every gap if `room` allows, else their folders, as deep as fits, and at the least counts them. */
export function indexOfPaths(gaps: readonly (readonly HiddenFile[])[], room: number): string[] {
  const fitting = (names: number, labelled: () => string[]): string[] | undefined => {
    const labels = names * MIN_CHARS_PER_NAME <= room ? labelled() : undefined;
    return labels && labels.reduce((sum, label) => sum + label.length + 2, 0) <= room ? labels : undefined;
  };
  const named = fitting(gaps.flat().length, () => gaps.map(byName));
  if (named) return named;
  let folders = gaps.map((files) =>
    countsByFolder(
      files.map(({ path }) => [path, 1] as const),
      folderOf,
    ),
  );
  for (let depth = MAX_FOLDER_DEPTH; depth > 0; depth--) {
    const upToDepth = new RegExp(`^(?:[^/\\\\]*[/\\\\]){0,${depth}}`);
    folders = folders.map((counts) => countsByFolder(counts, (folder) => upToDepth.exec(folder)?.[0] ?? ''));
    const labels = fitting(
      folders.reduce((sum, { size }) => sum + size, 0),
      () => folders.map(byFolder),
    );
    if (labels) return labels;
  }
  return gaps.map((files) => (files.length > 0 ? counted(files.length, 'file') : ''));
}
