import { CONVERSATION_RULE, sessionArtifacts } from '../../artifacts/index-log.ts';
import { labelOf } from '../../artifacts/source.ts';
import { type WaysBack, wayBack } from '../../artifacts/way-back.ts';
import { paragraphs } from '../../core/markdown.ts';
import { asList } from './document.ts';
import { obligationsOf } from './guard.ts';
import { plainly, quotationsIn } from './item-match.ts';
import { readProfile } from './profile.ts';
import { isIn, quoteUser } from './quote-user.ts';
import type { Situation } from './situation.ts';
import type { Checkpoint } from './store.ts';
import type { StoredConversation } from './stored-conversation.ts';

const INDEXED_ARTIFACTS = 8;
const NOTES_SHARE = 0.2;
const FRAME_CHARS = 40;

const CONTRACT = `Whatever else the summary holds, it must keep:
- every rule that the user set and has not withdrawn, in their words, with its scope, and which rule replaced which;
- every open question under its own number, with its options and the recommendation;
- recent approvals, with their conditions;
- each part of each request that is not finished;
- where the work is: iteration, branch, worktree, and what is merged or deployed;
- the methods that worked.
Where the state of a task conflicts with a rule, follow the rule.`;

/** Items are never cut. When not all fit the newest stay, and the rest are counted. */
function listWithin(lead: string, items: readonly string[], roomChars: number): string {
  let kept = items;
  while (kept.length > 0 && lead.length + asList(kept).length + FRAME_CHARS > roomChars) kept = kept.slice(1);
  const rest = kept.length < items.length ? [`${items.length - kept.length} earlier, in the checkpoint.`] : [];
  return kept.length > 0 ? `${lead}\n${asList([...rest, ...kept])}` : '';
}

/** The user's words, after those of the checkpoint's rules that quote none of them, such as one that a model put its own way. */
function rulesAndWords(
  situation: Situation,
  checkpoint: Checkpoint,
  room: number,
  stored?: StoredConversation,
): string {
  const typed = situation.said.map(({ text }) => plainly(text)).join('');
  const isTyped = (rule: string): boolean => quotationsIn(rule).slice(0, 1).map(plainly).some(isIn(typed));
  const others = obligationsOf(checkpoint.sections).rules.filter((rule) => !isTyped(rule));
  const noted = listWithin("Rules noted earlier. The user's words override them:", others, room * NOTES_SHARE);
  return paragraphs(noted, quoteUser(situation, room - noted.length - 2, stored));
}

/** What the summariser is told, after whatever the user told it. */
export function summaryInstructions(situation: Situation, checkpoint: Checkpoint, roomChars: number): string {
  const { runtime } = situation;
  const pointer = `Say in the summary that ${checkpoint.path} is a checkpoint from ${checkpoint.header.time}, and that later work is only in the summary.`;
  if (!runtime.settings['checkpoints.contract']) return pointer;
  const contract = readProfile(runtime.home).contract ?? CONTRACT;
  const lead = 'Take from the following what still stands.';
  const words = rulesAndWords(situation, checkpoint, roomChars - contract.length - pointer.length - 2 * FRAME_CHARS);
  return paragraphs(contract, words && lead, words, pointer);
}

/** What goes back into the context after a summary, whatever the summary kept. */
export function restorationOf(
  situation: Situation,
  checkpoint: Checkpoint,
  stored: StoredConversation | undefined,
  roomChars: number,
  can: WaysBack,
): string {
  const { runtime, origin } = situation;
  const way = (id: string): string => (can.fetchTool ? `${can.fetchTool} id ${id}` : wayBack(id, can, runtime.home));
  const cliCommand = !can.fetchTool && can.cliCommand;
  const ways = cliCommand ? ` --grep PATTERN or --lines A-B, or ${cliCommand} search WORDS` : '';
  const lead = [
    `[spillway: kept word for word through the compaction. Checkpoint: ${checkpoint.path}]`,
    ...(stored
      ? [`The conversation before the summary is stored, with the lines left out below: ${way(stored.id)}${ways}`]
      : []),
  ].join('\n');
  const { open } = obligationsOf(checkpoint.sections);
  const questions = listWithin('Open when last noted, unless settled since:', open, roomChars * NOTES_SHARE);
  const words = rulesAndWords(situation, checkpoint, roomChars - lead.length - questions.length - 4, stored);
  const text = paragraphs(lead, words, questions);
  const outputs = sessionArtifacts(runtime.home, origin.session)
    .filter(({ agent, rule }) => agent === undefined && rule !== CONVERSATION_RULE)
    .slice(0, INDEXED_ARTIFACTS)
    .map((info) => `${info.id} ${labelOf(info)}`);
  const index = outputs.length > 0 && `The newest stored output (${way('ID')}):\n${asList(outputs)}`;
  if (!words && !questions && !stored && !index) return '';
  return paragraphs(text, index && text.length + index.length + 2 <= roomChars && index);
}
