import { countedForModel } from '../../core/figures.ts';
import { groupedBy } from '../../core/lists.ts';
import { isBlank, type Line } from '../line.ts';
import { MAX_PICKS, type Pick, picksOf, type Shape } from '../plan.ts';
import { endOfDiff, planDiffs } from './diff.ts';

const COMMIT = /^commit [0-9a-f]{7,64}\b/;
const COMMIT_PART =
  /^(?:$| |---$|(?:Author|AuthorDate|Commit|CommitDate|Date|Merge|Notes):|[ACDMRT]\d{0,3}\t|[\d-]+\t[\d-]+\t|\S+[./]\S+$)/;
const NEWEST_COMMIT_LINES = 30;
const MIN_COMMITS_FOR_A_CUSTOM = 20;

interface Commit {
  /** The line with its hash, and the first line of its message. */
  name: Line[];
  lines: Line[];
  patch: Line[];
}

function commitsIn(lines: readonly Line[]): Commit[] {
  const commits: Commit[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    if (COMMIT.test(line.text)) commits.push({ name: [line], lines: [], patch: [] });
    const commit = commits.at(-1) as Commit;
    const end = endOfDiff(lines, at);
    for (let inside = at; inside < end; inside++) commit.patch.push(lines[inside] as Line);
    if (end > at) at = end - 1;
    else commit.lines.push(line);
    if (commit.name.length === 1 && line.text.startsWith('    ') && !isBlank(line)) commit.name.push(line);
  }
  return commits;
}

/** Where subjects follow a custom, such as `fix:` and `feat:`, the ones that depart from it. */
function unusualIn(commits: readonly Commit[]): Commit[] {
  const kinds = [...groupedBy(commits, ({ name }) => /\w+/.exec(name[1]?.text ?? '')?.[0]).values()];
  const unusual = kinds.filter((kind) => kind.length <= 2).flat();
  return commits.length >= MIN_COMMITS_FOR_A_CUSTOM && unusual.length <= commits.length / 10 ? unusual : [];
}

export const history: Shape = {
  extent(lines, start) {
    const first = lines[start]?.text ?? '';
    if (!first.startsWith('commit ') || !COMMIT.test(first)) return start;
    let end = start + 1;
    while (end < lines.length) {
      const { text } = lines[end] as Line;
      const next = Math.max(
        endOfDiff(lines, end),
        COMMIT.test(text) || COMMIT_PART.test(text.slice(0, 300)) ? end + 1 : end,
      );
      if (next === end) break;
      end = next;
    }
    return end;
  },

  plan(lines, { maxChars }) {
    const commits = commitsIn(lines);
    const patched = commits.filter(({ patch }) => patch.length > 0);
    const diffs =
      patched.length > 0
        ? planDiffs(
            patched.flatMap(({ patch }) => patch),
            maxChars,
          )
        : undefined;
    // A hunk is never shown without the commit that it belongs to.
    const withCommit = (pick: Pick): Pick => {
      const commit = commits.findLast(({ name }) => (name[0]?.number ?? 0) < (pick.lines[0]?.number ?? 0));
      return { ...pick, lines: [...(commit?.name ?? []), ...pick.lines] };
    };
    return {
      rule: 'history',
      lines,
      staysWhole: diffs !== undefined,
      picks: [
        ...picksOf('head', commits[0]?.lines.slice(0, NEWEST_COMMIT_LINES) ?? []),
        ...unusualIn(commits).map(({ name }): Pick => ({ purse: 'odd', lines: name })),
        ...commits.slice(0, MAX_PICKS).map(({ name }): Pick => ({ purse: 'sample', lines: name })),
        ...(diffs?.picks.slice(0, MAX_PICKS).map(withCommit) ?? []),
      ],
      labelGaps(gaps, room, isShown) {
        const labels = diffs?.labelGaps?.(gaps, room / 2, isShown) ?? [];
        return gaps.map((gap, at) => {
          const hidden = gap.filter(({ text }) => COMMIT.test(text)).length;
          return [hidden > 0 && countedForModel(hidden, 'commit'), labels[at]].filter(Boolean).join(', ');
        });
      },
    };
  },
};
