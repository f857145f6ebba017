import { type Line, windowOf } from '../line.ts';
import { firstOfEach, shareOf } from '../lists.ts';
import { picksOf, type Shape } from '../plan.ts';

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
    // A heading with no name has its words on the next line.
    const headings = nodes.flatMap(({ role, name }, at) =>
      LANDMARK.test(role) ? nodes.slice(at, at + (name ? 1 : 2)) : [],
    );
    const controls = [CONTROL, /^link$/].flatMap((roles) => nodes.filter(({ role, name }) => name && roles.test(role)));
    // A name that recurs, as in every row of a table, is shown once here, and again among the text.
    const firsts = firstOfEach(controls, ({ role, name }) => role + name);
    const worded = nodes.flatMap(({ role, name, line }) =>
      role !== 'row' && (name || !role || TEXT.test(windowOf(line.text))) ? line : [],
    );
    const outline = [...headings, ...firsts].map(({ line }) => line);
    return {
      rule: 'snapshot',
      lines,
      form: 'without indentation or link targets',
      picks: [...picksOf('outline', outline), ...picksOf('body', worded, TEXT_WIDTH_CHARS)],
    };
  },
};
