import { asFields, asTime, type Fields } from '../../../sessions/fields.ts';
import type { Message } from '../../../sessions/message.ts';
import { blocksOf } from '../../kit/transcript-parts.ts';

/** A line of a transcript, in the tree that `parentUuid` makes of them. */
interface TreeNode {
  parent?: TreeNode;
  /** It names no parent though it is not the first line, as after a rewind to the very start. */
  isNewRoot: boolean;
  /** The user can rewind to just before it. */
  isPrompt: boolean;
  isBoundary: boolean;
  /** A prompt, a reply or a compaction, the last of which ends the live branch. */
  canBeLeaf: boolean;
  message?: Message;
  /** What its message has in common with its copies. */
  identity?: string;
}

export interface Tree {
  nodes: TreeNode[];
  byUuid: Map<unknown, TreeNode>;
  hasLinks: boolean;
}

/**
 * A line whose parent is not in the file follows the line before it: losing a link must not lose the conversation. So
 * does a line that a compaction wrote again under the same id, whatever it names.
 */
export function addNode(tree: Tree, row: Fields, latestAt: number): TreeNode {
  const isBoundary = row.subtype === 'compact_boundary';
  const isRepeat = tree.byUuid.has(row.uuid);
  const named = isRepeat ? undefined : tree.byUuid.get(row.parentUuid ?? row.logicalParentUuid);
  const hasResults = blocksOf(asFields(row.message).content, 'tool_result').length > 0;
  const isPrompt = row.type === 'user' && !row.isMeta && !row.isCompactSummary && !hasResults;
  const isWrittenAgain = isRepeat || (asTime(row.timestamp) ?? latestAt) < latestAt;
  const previous = tree.nodes.at(-1);
  const node = {
    parent: named ?? previous,
    isNewRoot: row.parentUuid === null && isPrompt && !isWrittenAgain && tree.hasLinks && !previous?.isBoundary,
    isPrompt,
    isBoundary,
    canBeLeaf: isBoundary || row.type === 'user' || row.type === 'assistant',
  };
  tree.hasLinks ||= named !== undefined;
  tree.nodes.push(node);
  if (row.uuid) tree.byUuid.set(row.uuid, node);
  return node;
}

/**
 * Marks what the user rewound: a prompt off the live branch, and all that follows from it. Other lines leave the branch
 * too, such as the results of parallel calls, and those stay. Where release 0.2.0 swept a session, the user rewinds to
 * the copy of a prompt, which also takes back the original and what followed it up to that sweep.
 */
export function markRewound({ nodes }: Tree): void {
  const live = new Set<TreeNode>();
  for (let node = nodes.findLast(({ canBeLeaf }) => canBeLeaf); node; node = node.isNewRoot ? undefined : node.parent)
    live.add(node);
  const findRewound = (isCut: (node: TreeNode) => boolean): Set<TreeNode | undefined> => {
    const rewound = new Set<TreeNode | undefined>();
    for (const node of nodes) {
      const startsAfresh = live.has(node) && (node.isBoundary || node.isNewRoot);
      if ((node.isPrompt && isCut(node)) || (rewound.has(node.parent) && !startsAfresh)) rewound.add(node);
    }
    return rewound;
  };
  const offBranch = findRewound((node) => !live.has(node));
  const cuts = new Set(
    nodes.flatMap((node) => (offBranch.has(node) && !offBranch.has(node.parent) && node.identity) || []),
  );
  for (const node of findRewound((prompt) => !live.has(prompt) || cuts.has(prompt.identity ?? '')))
    if (node?.message) node.message.isRewound = true;
}
