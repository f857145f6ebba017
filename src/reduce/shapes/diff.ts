import { groupedBy } from '../../core/lists.ts';
import { charsIn, type Line, windowOf } from '../line.ts';
import { fromBothEnds, inLevels, inTurns } from '../lists.ts';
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
const TEST = /(?:^|[/_.-])(?:tests?|specs?|fixtures|testdata|bench\w*|examples?|e2e)[/_.-]|[a-z]Tests?[./]/;
const DOC = /\.(?:mdx?|rst|txt|adoc|svg|po)"?$|(?:^|\/)(?:docs?|wiki|\.\w+)\/|(?:^|\/)(?:CHANGE|LICEN|NEWS)/;
const COMMENT = /^[-+]\s*(?:$|\/\/|\/?\*(?:[ */]|$)|#(?: |$)|<!--)/;
const NO_LOGIC =
  /^[-+]\s*(?:(?:import|from|using|use|package|#include) |[\s\w"'@/.{}()[\];,*-]{0,3}$|[\w"'@/.-]+[,;]?$)/;
const CODE_WIDTH_CHARS = 1000;
/** Hunks take turns at showing this many lines more, so that a huge one cannot crowd out the others. */
const STEP_LINES = 16;
/** The room for saying how many changed lines each gap holds. */
const COUNTS_SHARE = 0.04;
const MAX_STEPS = 60;
const MIN_ALIKE_TO_FOLD = 4;

interface FileDiff {
  path: string;
  /** The line that names the file, and those that say it was added, removed or renamed. */
  header: Line[];
  /** A shorter line that names it, where the header says no more than that. */
  name?: Line;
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
    if (FILE_START.test(line.text) || line.text.startsWith('Only in '))
      files.push({ path: pathIn(line.text), header: [line], hunks: [] });
    else if (startsBareFile(lines, at) && file?.hunks.length !== 0) {
      const named = lines[at + 1] ?? line;
      files.push({ path: pathIn(named.text), header: [line, named], hunks: [] });
    } else if (line.text.startsWith('@@')) file?.hunks.push([line]);
    else if (FILE_FACT.test(line.text)) file?.header.push(line);
    else if (file?.header.length === 1 && file.hunks.length === 0 && line.text.startsWith('+++ ')) file.name = line;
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

function editTally(hunks: readonly Line[][]): Tally | undefined {
  const edits = new Set(hunks.map((hunk) => hunk.flatMap((line) => (isChange(line) ? line.text : [])).join('\n')));
  const line = hunks[0]?.findLast(isChange);
  return line && { count: hunks.length, areSame: edits.size === 1, line };
}

/** Source comes first, then tests, then documents, then what a program wrote. */
function rankOf({ path }: FileDiff): number {
  return GENERATED.test(path) ? 3 : TEST.test(path) ? 1 : DOC.test(path) ? 2 : 0;
}

/** How many changed lines are more than comments, imports, brackets or new indentation. */
function logicIn(hunk: readonly Line[]): number {
  const changes = hunk.filter(
    (line) => isChange(line) && !COMMENT.test(windowOf(line.text)) && !NO_LOGIC.test(windowOf(line.text)),
  );
  const texts = [...groupedBy(changes, ({ text }) => text.slice(1).trim()).values()];
  return texts.filter((alike) => alike.every(({ text }) => text[0] === alike[0]?.text[0])).length;
}

function pickOf(purpose: Purpose, lines: readonly Line[], tally?: Tally): Pick {
  return { purpose, lines, width: CODE_WIDTH_CHARS, tally };
}

/** The changed lines of these hunks, which take turns. Comments wait for the lines around the changes. */
function inSteps(hunks: readonly Line[][]): Pick[] {
  const lists = hunks.map((hunk) => {
    const code = changedPart(hunk).filter(({ text }) => text.length < 2 || !COMMENT.test(windowOf(text)));
    const lines = code.some(isChange) ? code : changedPart(hunk);
    const count = Math.min(MAX_STEPS, Math.ceil(lines.length / STEP_LINES));
    return unbroken(
      Array.from({ length: count }, (_, at) => pickOf('body', lines.slice(at * STEP_LINES, (at + 1) * STEP_LINES))),
    );
  });
  return inTurns(lists, MAX_PICKS);
}

/** Conflicts and one of each repeated edit; then changed logic and the trivial hunks. The rest waits for other ranks. */
function hunkPicks(files: readonly FileDiff[], isFirstRank: boolean): { first: Pick[]; rest: Pick[] } {
  const byFile = files.map((file) => file.hunks);
  const hunks = inTurns(byFile, 20 * MAX_PICKS);
  const groups = [...groupedBy(hunks, patternOf).values()];
  const common = groups.filter((group) => group.length >= MIN_ALIKE_TO_FOLD);
  const distinct = groups.flatMap((group) => (group.length < MIN_ALIKE_TO_FOLD ? group : [])).slice(0, MAX_PICKS);
  const byLogic = inLevels(distinct, (hunk) => -Math.min(STEP_LINES, logicIn(hunk)));
  const logical = byLogic.filter(([hunk = []]) => logicIn(hunk) > 0);
  const first = [
    ...hunks.filter((hunk) => hunk.some(({ text }) => CONFLICT.test(text))).map((hunk) => pickOf('outline', hunk)),
    ...common.map((group) => pickOf(isFirstRank ? 'extremes' : 'body', changedPart(group[0] ?? []), editTally(group))),
    // A rewritten function and one changed constant may matter equally.
    ...inSteps(fromBothEnds(logical.flat())),
    ...inSteps(byLogic.slice(logical.length).flat()),
  ];
  const rest = [...distinct, ...inTurns(common, MAX_PICKS).map(changedPart)].map((lines) => pickOf('body', lines));
  return { first, rest };
}

/** Plans every diff among `lines`, which may hold other text between them. A file with no hunk shown is named in a gap. */
export function planDiffs(lines: readonly Line[], maxChars: number): Plan {
  const files = filesIn(lines);
  for (const { header, name, hunks } of files) {
    for (const [at, line] of header.entries()) if (at > 0) line.parent = header[at - 1];
    for (const hunk of hunks)
      for (const line of hunk) line.parent = line === hunk[0] ? (name ?? header.at(-1)) : hunk[0];
  }
  const fileAt = new Map(files.map((file) => [file.name ?? file.header[0], file]));
  const facts = files.filter(({ name }) => !name).map(({ header }) => header);
  // What a program wrote is shown only where there is nothing else.
  const written = files.filter(({ path }) => !GENERATED.test(path));
  const ranks = inLevels(written.length > 0 ? written : files, rankOf).map((rank, at) => hunkPicks(rank, at === 0));
  return {
    rule: 'diff',
    lines,
    quotesFiles: true,
    picks: [
      ...(charsIn(facts.flat()) <= maxChars / 6 ? facts.map((header) => pickOf('outline', header)) : []),
      ...ranks.flatMap(({ first }) => first),
      ...ranks.flatMap(({ rest }) => rest),
    ],
    remarks: () => ["one file's hunks can be asked for by name (--file)"],
    labelChars: Math.min(
      maxChars * 0.6,
      maxChars * COUNTS_SHARE + indexChars([...new Set(files.map(({ path }) => path))]),
    ),
    labelGaps(gaps, room) {
      const hiddenFiles = gaps.map((gap) => gap.flatMap((line) => fileAt.get(line) ?? []));
      const counts = gaps.map((gap) => {
        const changes = gap.filter((line) => isChange(line) && line.parent?.text.startsWith('@@'));
        const added = changes.filter(({ text }) => text.startsWith('+')).length;
        return changes.length > 0 ? `+${added} -${changes.length - added}` : '';
      });
      const names = indexOfPaths(hiddenFiles, room - counts.join('').length - 2 * gaps.length);
      return counts.map((count, at) => [count, names[at]].filter(Boolean).join(', '));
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

/** The lines of every diff among these. */
export function diffLinesIn(lines: readonly Line[]): Line[] {
  let end = 0;
  return lines.filter((_line, at) => {
    if (at >= end) end = endOfDiff(lines, at);
    return at < end;
  });
}

export const diff: Shape = {
  extent: endOfDiff,
  plan: (lines, { maxChars }) => planDiffs(lines, maxChars),
};
