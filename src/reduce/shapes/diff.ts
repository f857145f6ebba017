import { groupedBy } from '../../core/lists.ts';
import { charsIn, type Line } from '../line.ts';
import { inTurns } from '../lists.ts';
import { indexOfPaths } from '../path-index.ts';
import { MAX_PICKS, type Pick, type Plan, prefixPicksOf, type Shape } from '../plan.ts';
import { templateOf } from '../template.ts';

const FILE_START = /^diff (?:--git|--cc|--combined|-[a-zA-Z]+) |^Index: \S/;
const FILE_FACT =
  /^(?:new file|deleted file|rename (?:from|to) |copy (?:from|to) |(?:old|new) mode|Binary files|Only in )/;
const FILE_DETAIL = /^(?:index |(?:dis)?similarity index|={20,}$|GIT binary patch)/;
const HUNK_LINE = /^(?:[-+ \\]|@@|$)/;
const CONFLICT = /^[-+ ]{1,2}(?:<{7}|>{7})/;
const GENERATED =
  /(?:\.lock|[-.]lock\.(?:json|ya?ml)|\.lockb|shrinkwrap\.json|go\.sum|\.min\.(?:js|css)|\.map|\.snap|\.pb\.go|_pb2\.py|[._]generated\.\w+)"?$|(?:^|\/)(?:dist|vendor|node_modules|__generated__)\//;
const CODE_WIDTH_CHARS = 1000;
const MAX_HUGE_HUNKS = 10;
const MIN_ALIKE_TO_FOLD = 4;
/** With more files than this, their names are cheaper in gap labels than as header lines. */
const MAX_HEADER_CHARS = 4000;

interface FileDiff {
  path: string;
  /** The line that names the file, and those that say it was added, removed or renamed. */
  header: Line[];
  hunks: Line[][];
}

function startsBareFile(lines: readonly Line[], at: number): boolean {
  const starts = (offset: number, mark: string): boolean => lines[at + offset]?.text.startsWith(mark) ?? false;
  return starts(0, '--- ') && starts(1, '+++ ') && starts(2, '@@');
}

function startsFile(lines: readonly Line[], at: number): boolean {
  return FILE_START.test(lines[at]?.text ?? '') || startsBareFile(lines, at);
}

function pathIn(text: string): string {
  const line = text.slice(0, 1000);
  const second = line.lastIndexOf(' b/');
  return second >= 0 ? line.slice(second + 3) : (line.split('\t')[0]?.split(' ').at(-1) ?? '');
}

function filesIn(lines: readonly Line[]): FileDiff[] {
  const files: FileDiff[] = [];
  for (const [at, line] of lines.entries()) {
    const file = files.at(-1);
    if (FILE_START.test(line.text)) files.push({ path: pathIn(line.text), header: [line], hunks: [] });
    else if (startsBareFile(lines, at) && file?.hunks.length !== 0) {
      const named = lines[at + 1] ?? line;
      files.push({ path: pathIn(named.text), header: [line, named], hunks: [] });
    } else if (line.text.startsWith('@@')) file?.hunks.push([line]);
    else if (FILE_FACT.test(line.text)) file?.header.push(line);
    else file?.hunks.at(-1)?.push(line);
  }
  return files;
}

function isChange({ text }: Line): boolean {
  return text.startsWith('+') || text.startsWith('-');
}

/** The same edit made in many places has one signature. */
function signatureOf(hunk: readonly Line[]): string {
  return hunk
    .filter(isChange)
    .map(({ text }) => `${text[0]}${templateOf(text.slice(1))}`)
    .join();
}

function hunkPicks(files: readonly FileDiff[], maxChars: number): Pick[] {
  const ofFiles = files.map(({ header, hunks }) => hunks.map((hunk) => ({ header, hunk })));
  const edits = inTurns(ofFiles, 20 * MAX_PICKS);
  const pickOf = ({ header, hunk }: (typeof edits)[number], purse: Pick['purse'], alike?: number): Pick => ({
    purse,
    lines: [...header, ...hunk],
    width: CODE_WIDTH_CHARS,
    alike,
  });
  const conflicts = edits.filter(({ hunk }) => hunk.some(({ text }) => CONFLICT.test(text)));
  const groups = [...groupedBy(edits, ({ hunk }) => signatureOf(hunk)).values()];
  const common = groups.filter((group) => group.length >= MIN_ALIKE_TO_FOLD);
  const distinct = groups.filter((group) => group.length < MIN_ALIKE_TO_FOLD).flat();
  // A hunk that no preview could hold whole is worth its start.
  const huge = edits.filter(({ hunk }) => charsIn(hunk) > maxChars / 2);
  return [
    ...conflicts.map((edit) => pickOf(edit, 'names')),
    ...common.flatMap((group) => group.slice(0, 1).map((edit) => pickOf(edit, 'sample', group.length))),
    ...distinct.map((edit) => pickOf(edit, 'body')),
    ...inTurns(common, 50).map((edit) => pickOf(edit, 'repeats')),
    ...inTurns(
      huge.slice(0, MAX_HUGE_HUNKS).map(({ hunk }) => prefixPicksOf('sample', hunk)),
      MAX_PICKS,
    ),
  ];
}

/** Plans every diff among `lines`, which may hold other text between them. */
export function planDiffs(lines: readonly Line[], maxChars: number): Plan {
  const files = filesIn(lines);
  const namesFit = charsIn(files.flatMap(({ header }) => header)) <= Math.min(MAX_HEADER_CHARS, maxChars / 2);
  const fileAt = new Map(files.map((file) => [file.header[0], file]));
  const written = files.filter(({ path }) => !GENERATED.test(path));
  const picks = hunkPicks(written.length > 0 ? written : files, maxChars);
  return {
    rule: 'diff',
    lines,
    staysWhole: true,
    picks: namesFit
      ? [...files.map(({ header }): Pick => ({ purse: 'names', lines: header })), ...picks]
      : picks.map((pick) => (pick.purse === 'body' ? { ...pick, purse: 'sample' } : pick)),
    labelGaps(gaps, room) {
      const hiddenFiles = gaps.map((gap) => gap.flatMap((line) => fileAt.get(line) ?? []));
      return indexOfPaths(hiddenFiles, room).map((label, at) => {
        const changes = gaps[at]?.filter((line) => isChange(line) && !/^(?:\+\+\+|---) /.test(line.text)) ?? [];
        const added = changes.filter(({ text }) => text.startsWith('+')).length;
        return label || (changes.length > 0 ? `+${added} -${changes.length - added}` : '');
      });
    },
  };
}

/** The end of the diff that starts at `start`; `start` itself if none does. */
export function endOfDiff(lines: readonly Line[], start: number): number {
  if (!startsFile(lines, start)) return start;
  let end = start + 1;
  for (; end < lines.length; end++) {
    const { text } = lines[end] as Line;
    if (!HUNK_LINE.test(text) && !FILE_START.test(text) && !FILE_FACT.test(text) && !FILE_DETAIL.test(text)) break;
    // A diff's own empty lines hold one space, so an empty line before indented text is where other output begins.
    if (text === '' && !startsFile(lines, end + 1) && !/^[-+@]/.test(lines[end + 1]?.text ?? '')) break;
    if (text.startsWith('--- FAIL') || text.startsWith('--- PASS')) break;
  }
  return end;
}

export const diff: Shape = {
  extent: endOfDiff,
  plan: (lines, { maxChars }) => planDiffs(lines, maxChars),
};
