import type { Message } from '../../sessions/message.ts';
import { changedFile, type ToolUse } from '../tool-uses.ts';
import type { Note } from './note.ts';

const PATH_IN_TEXT = /(?<![\w./:@-])(?:[\w.-]{1,60}\/){1,12}[\w.-]{1,60}\.[a-z]{1,5}\b/g;
const FILES_PER_NOTE = 6;
const MAX_NOTES = 10;

/** The deepest folder that holds most of the paths, so that one stray file does not lengthen all the others. */
function mainFolder(paths: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const path of paths) {
    for (const { index } of path.matchAll(/(?<=.)[\\/]/g)) {
      const folder = path.slice(0, index + 1);
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
    }
  }
  const shared = [...counts].filter(([, count]) => count > 1 && count >= paths.length * 0.6);
  return shared.map(([folder]) => folder).sort((a, b) => b.length - a.length)[0] ?? '';
}

function mostFrequentFirst(paths: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(path, (counts.get(path) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([path]) => path);
}

function listed(verb: string, mentions: readonly string[], weight: number, position: number): Note[] {
  const paths = mostFrequentFirst(mentions);
  const folder = /^(?:\w:)?[\\/]/.test(paths[0] ?? '') ? mainFolder(paths) : '';
  const inFolder = paths.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length));
  const shown = [...inFolder, ...paths.filter((path) => !path.startsWith(folder))];
  return Array.from({ length: Math.min(MAX_NOTES, Math.ceil(paths.length / FILES_PER_NOTE)) }, (_, at) => {
    const lead = at === 0 ? `${verb} ${paths.length}${folder && `, in ${folder}`}: ` : '';
    const text = lead + shown.slice(at * FILES_PER_NOTE, (at + 1) * FILES_PER_NOTE).join(', ');
    return { section: 'files', position, text, weight: weight / (1 + at / 2) };
  });
}

/** The files that were changed, most edited first. Where none was, those that were read, or else those named. */
export function fileNotes(messages: readonly Message[], uses: readonly ToolUse[]): Note[] {
  const changed = uses.flatMap((use) => changedFile(use) ?? []);
  if (changed.length > 0) return listed('Changed', changed, 9, messages.length);
  const read = uses.flatMap(({ path, result }) => (!result.isError && path) || []);
  if (read.length > 0) return listed('Read', read, 5, messages.length);
  const named = messages.flatMap((message) => message.text.match(PATH_IN_TEXT) ?? []);
  return listed('Mentioned', named, 6, messages.length);
}
