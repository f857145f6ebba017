import { obligationsOf } from './guard.ts';
import { quotePending } from './pending-list.ts';
import { readProfile } from './profile.ts';
import { paragraphs } from './quoting.ts';
import { listWithin } from './restoration.ts';
import type { Situation } from './situation.ts';
import type { Checkpoint } from './store.ts';

const CONTRACT = `Whatever else the summary holds, it must keep:
- every rule that the user set, in their words, with its date and scope, and which rule replaced which;
- every open question under its own number, with its options and the recommendation;
- recent approvals, with their conditions;
- each part of each request that is not finished;
- where the work is: iteration, branch, worktree, and what is merged or deployed;
- the methods that worked.
Where the state of a task conflicts with a rule, follow the rule.`;

/** What the summariser is told, after whatever the user told it. */
export function summaryInstructions(situation: Situation, checkpoint: Checkpoint, roomChars: number): string {
  const { runtime, pending } = situation;
  const pointer = `Say in the summary that ${checkpoint.path} is a checkpoint from ${checkpoint.header.time}, and that later work is only in the summary.`;
  if (!runtime.settings['checkpoints.contract']) return pointer;
  const contract = readProfile(runtime.home).contract ?? CONTRACT;
  const list = pending ? `Copy this list exactly, with where it stands. ${quotePending(pending)}` : '';
  const room = roomChars - contract.length - list.length - pointer.length;
  const rules = listWithin('The rules found so far:', obligationsOf(checkpoint.sections).rules, room);
  const whole = paragraphs(contract, rules, list, pointer);
  return whole.length <= roomChars ? whole : paragraphs(contract, pointer);
}
