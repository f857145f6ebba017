import type { Message } from '../core/conversation.ts';
import type { Note } from './note.ts';
import { changedFile, type ToolUse } from './tool-uses.ts';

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

/** The files that were changed, most edited first, or where no tool changed any, those that the messages name. */
export function fileNotes(messages: readonly Message[], uses: readonly ToolUse[]): Note[] {
  const changed = uses.flatMap((use) => changedFile(use) ?? []);
  const named = (): string[] => messages.flatMap((message) => message.text.match(PATH_IN_TEXT) ?? []);
  const paths = mostFrequentFirst(changed.length > 0 ? changed : named());
  const folder = changed.length > 0 ? mainFolder(paths) : '';
  const lead = changed.length > 0 ? `Changed ${paths.length}${folder && `, in ${folder}`}` : 'Mentioned';
  const short = [
    ...paths.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length)),
    ...paths.filter((path) => !path.startsWith(folder)),
  ];
  return Array.from({ length: Math.min(MAX_NOTES, Math.ceil(paths.length / FILES_PER_NOTE)) }, (_, at) => {
    const list = short.slice(at * FILES_PER_NOTE, (at + 1) * FILES_PER_NOTE).join(', ');
    const weight = (changed.length > 0 ? 9 : 6) / (1 + at / 2);
    return { section: 'files', position: messages.length, text: at === 0 ? `${lead}: ${list}` : list, weight };
  });
}
