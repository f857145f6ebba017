import { groupedBy } from '../../core/lists.ts';
import { type Line, windowOf } from '../line.ts';
import { endOfRun, MAX_PICKS, type Pick, picksOf, type Shape } from '../plan.ts';

const BRANCH = /^(?:\[INFO\] )?[│| \u00a0]{0,200}(?:[├└]─[─┬]?|[|`+\\]-{1,3}) (?=\S)/;
const TROUBLE = /UNMET (?!OPTIONAL)|\s(?:invalid|extraneous|missing|FAILED|conflict)\b|\[error/;

interface Node {
  line: Line;
  depth: number;
  parent?: Node;
}

function nodesIn(lines: readonly Line[]): Node[] {
  let previous: Node | undefined;
  return lines.map((line) => {
    const depth = BRANCH.exec(line.text)?.[0].length ?? 0;
    let parent = previous;
    while (parent && parent.depth >= depth) parent = parent.parent;
    previous = { line, depth, parent };
    return previous;
  });
}

function withAncestors(node: Node | undefined): Line[] {
  return node ? [...withAncestors(node.parent), node.line] : [];
}

/** Drawn trees of folders or dependencies: level by level from the top, and the way down to any trouble. */
export const tree: Shape = {
  extent: (lines, start) => endOfRun(lines, start, (text) => BRANCH.test(text)),

  plan(lines) {
    const nodes = nodesIn(lines);
    const levels = [...groupedBy(nodes, ({ depth }) => depth)].sort(([a], [b]) => a - b).map(([, level]) => level);
    const troubled = nodes.filter(({ line }) => TROUBLE.test(windowOf(line.text))).slice(0, MAX_PICKS);
    const top = levels[0]?.map(({ line }) => line) ?? [];
    const byLevel = levels.flat().slice(0, MAX_PICKS);
    const pickOf = (node: Node, purpose: Pick['purpose']): Pick => ({ purpose, lines: withAncestors(node) });
    // Reporters draw trees of test results too, and a failure in one needs the log's treatment.
    if (lines.some(({ text }) => /[✔✘✗✓]|\[(?:OK|X)\]/.test(windowOf(text)))) return undefined;
    return {
      rule: 'tree',
      lines,
      picks: [
        ...troubled.map((node) => pickOf(node, 'odd')),
        ...picksOf('head', top),
        ...byLevel.map((node) => pickOf(node, 'outline')),
      ],
    };
  },
};
