import { countedForModel } from '../../core/figures.ts';
import { groupedBy } from '../../core/lists.ts';
import { isBlank, type Line } from '../line.ts';
import { inTurns } from '../lists.ts';
import { MAX_PICKS, type Pick, picksOf, type Shape } from '../plan.ts';
import { diffLinesIn, endOfDiff, planDiffs } from './diff.ts';

const COMMIT = /^commit [0-9a-f]{7,64}\b/;
const COMMIT_PART =
  /^(?:$| |---$|(?:Author|AuthorDate|Commit|CommitDate|Date|Merge|Notes):|[ACDMRT]\d{0,3}\t|[\d-]+\t[\d-]+\t|\S+[./]\S+$)/;
const COMMIT_LINES = 30;

interface Commit {
  /** The line with its hash, and the first line of its message. */
  name: Line[];
  /** All but its diff. */
  lines: Line[];
}

/** Also puts each line that has no parent yet under its commit's name. */
function commitsIn(lines: readonly Line[], patched: ReadonlySet<Line>): Commit[] {
  const commits: Commit[] = [];
  for (const line of lines) {
    if (COMMIT.test(line.text)) commits.push({ name: [], lines: [] });
    const { name, lines: own } = commits.at(-1) as Commit;
    line.parent ??= name.at(-1);
    if (patched.has(line)) continue;
    own.push(line);
    if (name.length === 0 || (name.length === 1 && line.text.startsWith('    ') && !isBlank(line))) name.push(line);
  }
  return commits;
}

export const history: Shape = {
  extent(lines, start) {
    if (!COMMIT.test(lines[start]?.text ?? '')) return start;
    let end = start + 1;
    while (end < lines.length) {
      const { text } = lines[end] as Line;
      const isPart = COMMIT.test(text) || COMMIT_PART.test(text.slice(0, 300));
      const next = Math.max(endOfDiff(lines, end), isPart ? end + 1 : end);
      if (next === end) break;
      end = next;
    }
    return end;
  },

  plan(lines, { maxChars }) {
    const patched = diffLinesIn(lines);
    const diffs = patched.length > 0 ? planDiffs(patched, maxChars) : undefined;
    const commits = commitsIn(lines, new Set(patched));
    const listed = commits.slice(0, MAX_PICKS);
    const messages = listed.map((commit): Pick => ({ purpose: 'body', lines: commit.lines.slice(0, COMMIT_LINES) }));
    const patches = groupedBy(diffs?.picks ?? [], ({ purpose }) => purpose === 'body');
    return {
      rule: 'history',
      lines,
      quotesFiles: diffs !== undefined,
      picks: [
        ...picksOf('head', commits[0]?.lines.slice(0, COMMIT_LINES) ?? []),
        ...listed.map(({ name }): Pick => ({ purpose: 'outline', lines: name })),
        ...(patches.get(false) ?? []),
        ...inTurns([patches.get(true) ?? [], messages], 2 * MAX_PICKS),
      ],
      remarks: diffs?.remarks,
      labelChars: commits.length === 1 ? diffs?.labelChars : 0,
      labelGaps(gaps, room) {
        const labels = diffs?.labelGaps?.(gaps, commits.length === 1 ? room : room / 2) ?? [];
        return gaps.map((gap, at) => {
          const hidden = gap.filter(({ text }) => COMMIT.test(text)).length;
          return [hidden > 0 && countedForModel(hidden, 'commit'), labels[at]].filter(Boolean).join(', ');
        });
      },
    };
  },
};
