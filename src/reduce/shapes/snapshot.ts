import { groupedBy } from '../../core/lists.ts';
import { type Line, windowOf } from '../line.ts';
import { inTurns, shareOf } from '../lists.ts';
import { MAX_PICKS, picksOf, type Shape } from '../plan.ts';

/** A node, as Playwright writes it (`- button "Save" [ref=e7]`) or as Chrome's DevTools do (`uid=1_7 button "Save"`). */
const NODE = /^ {0,200}(?:- '?|uid=\w+ )(\/?\w*) ?(".*?")?/;
const REFERENCE = /\[ref=\w+\]|^ *uid=\w+ /;
const LANDMARK = /^(?:heading|RootWebArea|alert|alertdialog|dialog)$/;
const CONTROL =
  /^(?:button|(?:text|search|combo|check|list)box|radio|switch|slider|spinbutton|tab|menuitem\w*|treeitem)$/;
const TEXT = /(?:^- \w+|\]): \S/;
const TRIMMINGS = /^ +| \[cursor=pointer\]| url="[^"]*"/g;
const TEXT_WIDTH_CHARS = 700;

const isNode = ({ text }: Line): boolean => NODE.test(windowOf(text));

/** A browser's accessibility tree: headings and named controls, with the references that act on them, and then text. */
export const snapshot: Shape = {
  extent(lines, start) {
    const first = lines[start] as Line;
    const opens = isNode(first) && REFERENCE.test(windowOf(first.text));
    return opens && shareOf(lines, isNode) > 0.5 ? Math.max(start, lines.findLastIndex(isNode) + 1) : start;
  },

  plan(lines) {
    const nodes = lines.map(({ number, prefix, text }) => {
      const [, role = '', name] = NODE.exec(windowOf(text)) ?? [];
      return { role, name, line: { number, prefix, text: text.replace(TRIMMINGS, '') } };
    });
    /** A name that recurs, as in every row of a table, waits until each has been shown once. */
    const named = (roles: RegExp): Line[] => {
      const byName = groupedBy(
        nodes.filter(({ role, name }) => name && roles.test(role)),
        ({ name }) => name,
      );
      return inTurns([...byName.values()], MAX_PICKS).map(({ line }) => line);
    };
    const headings = nodes.flatMap(({ role, line }) => (LANDMARK.test(role) ? line : []));
    const controls = [...named(CONTROL), ...named(/^link$/)];
    const firsts = new Set(
      [...groupedBy(controls, ({ text }) => NODE.exec(text)?.[2]).values()].map(([line]) => line as Line),
    );
    const worded = nodes.flatMap(({ role, name, line }) =>
      role !== 'row' && (name || !role || TEXT.test(windowOf(line.text))) ? line : [],
    );
    return {
      rule: 'snapshot',
      lines,
      form: 'without indentation or link targets',
      picks: [...picksOf('outline', [...headings, ...firsts]), ...picksOf('body', worded, TEXT_WIDTH_CHARS)],
    };
  },
};
