import type { Origin } from '../../core/events.ts';
import { dayOf } from '../../core/time.ts';
import { isLastingRule } from '../../rules/instructions.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import type { Message } from '../../sessions/message.ts';
import type { SessionRuntime, Transcript } from '../../sessions/reader.ts';
import { despiteFaults } from '../../store/faults.ts';
import { type PendingList, pendingList } from './asking-list.ts';
import { readDialogue, readSession } from './dialogue.ts';
import { type Obligations, obligationsOf } from './guard.ts';
import { messageParts, type Part } from './message-parts.ts';
import { readState, type SessionState } from './session-state.ts';
import { type Checkpoint, readCheckpoint } from './store.ts';
import { type UserMessage, userMessages } from './user-messages.ts';
import { type Workspace, workspaceOf } from './workspace.ts';

const MAX_NEW_RULES = 60;

/** Everything that is known without a model when a checkpoint is due. */
export interface Situation {
  runtime: SessionRuntime;
  origin: Origin;
  state: SessionState;
  transcript?: Transcript;
  messages: Message[];
  /** What the user typed, with its secrets masked, and the same cut into parts. */
  said: UserMessage[];
  parts: Part[];
  /** This session's own previous checkpoint. No writer gets to name it, or to say that there is none. */
  predecessor?: Checkpoint;
  /** The rules that it holds. */
  notedRules: string[];
  /** What the user typed after it was written. */
  typedSince: UserMessage[];
  owed: Obligations;
  list?: PendingList;
  workspace: Workspace;
}

/** Oldest first, and with what takes one back, as a later one beats an earlier one. One typed again moves to its new place. */
function withTypedRules(carried: readonly string[], parts: readonly Part[], now: number): string[] {
  const keyOf = (item: string): string => item.replace(/ \([^()]*\)$/, '').replace(/^["“]|[.!"”]+$/g, '');
  const fresh = parts.flatMap(({ sentences, message }) =>
    sentences
      .filter(({ kind }) => isLastingRule(kind) || kind === 'withdrawal')
      .map(({ text }) => `“${text}” (${dayOf(message.at ?? now)})`),
  );
  const rules = new Map<string, string>();
  for (const item of [...carried, ...fresh.slice(-MAX_NEW_RULES)]) {
    rules.delete(keyOf(item));
    rules.set(keyOf(item), item);
  }
  return [...rules.values()];
}

const heardUntil = (checkpoint?: Checkpoint): number => Date.parse(checkpoint?.header.heard ?? '');

/** Passes over the checkpoints that were written after a message that the user has since rewound. */
function livePredecessor(home: string, newest: string | undefined, transcript?: Transcript): Checkpoint | undefined {
  const typed = transcript?.messages.filter((message) => message.typed && !message.isCopy) ?? [];
  const seen = new Set<string>();
  for (let path = newest; path && !seen.has(path); ) {
    const named: string = path;
    const checkpoint = despiteFaults(home, 'checkpoint', () => readCheckpoint(named));
    if (!typed.findLast(({ at }) => at === heardUntil(checkpoint))?.isRewound) return checkpoint;
    seen.add(path);
    path = checkpoint?.header.predecessor;
  }
  return undefined;
}

/** `previous` names the predecessor where it is not the session's newest checkpoint. */
export function situationOf(runtime: SessionRuntime, origin: Origin, previous?: { path?: string }): Situation {
  const state = readState(runtime.home, origin.session);
  const transcript = readSession(runtime, origin);
  const predecessor = livePredecessor(runtime.home, previous ? previous.path : state.checkpoint, transcript);
  const messages = readDialogue(runtime, origin, transcript);
  const mask = (text: string): string => maskSecrets(text, runtime).text;
  const said = userMessages(messages, mask);
  const parts = said.flatMap(messageParts);
  const isUnheard = ({ at }: UserMessage): boolean => !((at ?? Number.NaN) <= heardUntil(predecessor));
  const carried = obligationsOf(predecessor?.sections);
  const unheard = parts.filter(({ message }) => isUnheard(message));
  return {
    runtime,
    origin,
    state,
    transcript,
    messages,
    said,
    parts,
    predecessor,
    notedRules: carried.rules,
    typedSince: said.filter(isUnheard),
    owed: { ...carried, rules: withTypedRules(carried.rules, unheard, runtime.now()) },
    list: pendingList(messages, said, runtime.now(), mask),
    workspace: workspaceOf(runtime.project, messages, runtime.env),
  };
}

/** What a quotation may be taken from. Undefined when there is no record of the session to check one against. */
export function userTextOf({ said }: Pick<Situation, 'said'>): string[] | undefined {
  return said.length > 0 ? said.map(({ text }) => text) : undefined;
}
