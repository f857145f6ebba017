import { groupedBy } from '../../core/lists.ts';
import { charsIn, type Line } from '../line.ts';
import { inTurns } from '../lists.ts';
import { indexChars, indexOfPaths } from '../path-index.ts';
import { MAX_PICKS, type Pick, type Plan, type Purpose, type Shape, type Tally, unbroken } from '../plan.ts';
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
/** Hunks take turns at showing this many lines more, so that a huge one cannot crowd out the others. */
const STEP_LINES = 12;
const MAX_STEPS = 60;
const MIN_ALIKE_TO_FOLD = 4;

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

export function filesIn(lines: readonly Line[]): FileDiff[] {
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

/** A hunk from its first change to its last. The lines around that are the least of it. */
function changedPart(hunk: readonly Line[]): Line[] {
  return hunk.slice(Math.max(1, hunk.findIndex(isChange)), hunk.findLastIndex(isChange) + 1);
}

/** Equal for the same edit made in many places, whatever names it holds. */
function patternOf(hunk: readonly Line[]): string {
  return hunk
    .filter(isChange)
    .map(({ text }) => `${text[0]}${templateOf(text.slice(1))}`)
    .join();
}

function tallyOf(hunks: readonly Line[][]): Tally | undefined {
  const edits = new Set(hunks.map((hunk) => hunk.flatMap((line) => (isChange(line) ? line.text : [])).join('\n')));
  const line = hunks[0]?.findLast(isChange);
  return line && { count: hunks.length, areSame: edits.size === 1, line };
}

/** Conflicts; then the changed lines of every hunk, small hunks first; then repeated edits, and the lines around changes. */
function hunkPicks(files: readonly FileDiff[], maxChars: number): Pick[] {
  const hunks = inTurns(
    files.map((file) => file.hunks),
    20 * MAX_PICKS,
  );
  const pickOf = (purpose: Purpose, lines: readonly Line[], tally?: Tally): Pick => ({
    purpose,
    lines,
    width: CODE_WIDTH_CHARS,
    tally,
  });
  const conflicts = hunks.filter((hunk) => hunk.some(({ text }) => CONFLICT.test(text)));
  const groups = [...groupedBy(hunks, patternOf).values()];
  const common = groups.filter((group) => group.length >= MIN_ALIKE_TO_FOLD);
  const distinct = groups
    .filter((group) => group.length < MIN_ALIKE_TO_FOLD)
    .flat()
    .slice(0, MAX_PICKS);
  const headersFit = charsIn(distinct.map(([header]) => header as Line)) <= maxChars / 3;
  const inSteps = distinct
    .map(changedPart)
    .toSorted((a, b) => a.length - b.length)
    .map((lines) => {
      const steps = Array.from({ length: Math.min(MAX_STEPS, Math.ceil(lines.length / STEP_LINES)) }, (_, at) =>
        lines.slice(at * STEP_LINES, (at + 1) * STEP_LINES),
      );
      return unbroken(steps.map((step) => pickOf('body', step)));
    });
  return [
    ...conflicts.map((hunk) => pickOf('outline', hunk)),
    ...(headersFit ? distinct.map((hunk) => pickOf('outline', hunk.slice(0, 1))) : []),
    ...common.map((group) => pickOf('extremes', changedPart(group[0] ?? []), tallyOf(group))),
    ...inTurns(inSteps, MAX_PICKS),
    ...distinct.map((hunk) => pickOf('body', hunk)),
    ...inTurns(common, MAX_PICKS).map((hunk) => pickOf('body', changedPart(hunk))),
  ];
}

/** Plans every diff among `lines`, which may hold other text between them. */
export function planDiffs(lines: readonly Line[], maxChars: number): Plan {
  const files = filesIn(lines);
  for (const { header, hunks } of files) {
    for (const [at, line] of header.entries()) if (at > 0) line.parent = header[at - 1];
    for (const hunk of hunks) for (const line of hunk) line.parent = line === hunk[0] ? header.at(-1) : hunk[0];
  }
  const namesFit = charsIn(files.flatMap(({ header }) => header)) <= maxChars / 3;
  const fileAt = new Map(files.map((file) => [file.header[0], file]));
  const written = files.filter(({ path }) => !GENERATED.test(path));
  const names = namesFit ? files.map(({ header }): Pick => ({ purpose: 'outline', lines: header })) : [];
  return {
    rule: 'diff',
    lines,
    quotesFiles: true,
    picks: [...names, ...hunkPicks(written.length > 0 ? written : files, namesFit ? maxChars : 0)],
    remarks: () => ["one file's hunks can be asked for by name (--file)"],
    labelChars: namesFit ? 0 : Math.min(maxChars * 0.6, indexChars([...new Set(files.map(({ path }) => path))])),
    labelGaps(gaps, room) {
      const hiddenFiles = gaps.map((gap) => gap.flatMap((line) => fileAt.get(line) ?? []));
      return indexOfPaths(hiddenFiles, room).map((label, at) => {
        const changes = gaps[at]?.filter((line) => isChange(line) && line.parent?.text.startsWith('@@')) ?? [];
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
