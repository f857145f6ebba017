import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { dayOf } from '../../core/time.ts';
import type { Message } from '../../sessions/message.ts';
import { despiteFaults } from '../../store/faults.ts';
import { isTyped, readDialogue } from './dialogue.ts';
import { type Obligations, obligationsOf } from './guard.ts';
import { type PendingList, pendingListOf, questionCallsIn, saidIn } from './pending-list.ts';
import { readState, type SessionState } from './session-state.ts';
import { rulesIn } from './standing-rules.ts';
import { type Checkpoint, readCheckpoint } from './store.ts';
import { type Workspace, workspaceOf } from './workspace.ts';

const MAX_NEW_RULES = 60;

/** Everything that is known without a model when a checkpoint is due. */
export interface Situation {
  runtime: Runtime;
  origin: Origin;
  state: SessionState;
  messages: Message[];
  /** This session's own previous checkpoint. No writer gets to name it, or to say that there is none. */
  predecessor?: Checkpoint;
  /** What the user typed after the predecessor was written. */
  typedSince: Message[];
  owed: Obligations;
  pending?: PendingList;
  workspace: Workspace;
}

/** Oldest first, as a later rule beats an earlier one. A rule that is typed again moves to its new place. */
function withTypedRules(carried: readonly string[], typed: readonly Message[], now: number): string[] {
  const keyOf = (item: string): string => item.replace(/ \([^()]*\)$/, '').replace(/^["“]|[.!"”]+$/g, '');
  const fresh = typed.flatMap(({ text, at }) => rulesIn(text).map((rule) => `“${rule}” (${dayOf(at ?? now)})`));
  const rules = new Map<string, string>();
  const half = MAX_NEW_RULES / 2;
  for (const item of [...carried, ...fresh.filter((_rule, at) => at < half || at >= fresh.length - half)]) {
    rules.delete(keyOf(item));
    rules.set(keyOf(item), item);
  }
  return [...rules.values()];
}

/** `previous` names the predecessor where it is not the session's newest checkpoint. */
export function situationOf(runtime: Runtime, origin: Origin, previous?: { path?: string }): Situation {
  const state = readState(runtime.home, origin.session);
  const path = previous ? previous.path : state.checkpoint;
  const predecessor = path ? despiteFaults(runtime.home, 'checkpoint', () => readCheckpoint(path)) : undefined;
  const messages = readDialogue(runtime, origin);
  const heardUntil = Date.parse(predecessor?.header.heard ?? '');
  const typedSince = messages.filter((message) => isTyped(message) && !((message.at ?? Number.NaN) <= heardUntil));
  const carried = obligationsOf(predecessor?.sections);
  return {
    runtime,
    origin,
    state,
    messages,
    predecessor,
    typedSince,
    owed: { ...carried, rules: withTypedRules(carried.rules, typedSince, runtime.now()) },
    pending: pendingListOf(messages, runtime.now()),
    workspace: workspaceOf(runtime.project, messages, runtime.env),
  };
}

/** What a quotation may be taken from. Undefined when there is no record of the session to check one against. */
export function userTextOf({ messages }: Pick<Situation, 'messages'>): string[] | undefined {
  const questionCalls = questionCallsIn(messages);
  return messages.length > 0 ? messages.map((message) => saidIn(message, questionCalls)).filter(Boolean) : undefined;
}
