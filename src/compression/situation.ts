import type { Origin } from '../core/events.ts';
import { dayOf } from '../core/time.ts';
import { instructionKind, isLastingRule } from '../rules/instructions.ts';
import { maskSecrets } from '../rules/secrets.ts';
import type { Message } from '../sessions/message.ts';
import type { SessionRuntime, Transcript } from '../sessions/reader.ts';
import { type Obligations, obligationsOf } from './checkpoint/guard.ts';
import { type Checkpoint, checkpointIfWhole } from './checkpoint/store.ts';
import { type Workspace, workspaceOf } from './checkpoint/workspace.ts';
import { readDialogue, readSession } from './dialogue.ts';
import { pendingList } from './notes/asking-list.ts';
import { sentencesOf } from './notes/prose.ts';
import { NOTES_CHARS, type Quotes, quoteUser } from './notes/quotes.ts';
import { type UserMessage, userMessages } from './notes/user-messages.ts';
import { readState, type SessionState } from './session-state.ts';
import { type ToolUse, toolUsesOf } from './tool-uses.ts';

const MAX_NEW_RULES = 60;
const MAX_RULE_CHARS = 600;

/** Everything that is known without a model when notes or a checkpoint are due. */
export interface Situation {
  runtime: SessionRuntime;
  origin: Origin;
  state: SessionState;
  mask: (text: string) => string;
  transcript?: Transcript;
  messages: Message[];
  uses: ToolUse[];
  /** What the user typed, with its secrets masked, and as much of it as a checkpoint holds. */
  said: UserMessage[];
  quotes: Quotes;
  /** This session's own previous checkpoint. No writer gets to name it, or to say that there is none. */
  predecessor?: Checkpoint;
  /** The latest one that a model wrote, and what the user typed after that. */
  written?: Checkpoint;
  typedSince: UserMessage[];
  owed: Obligations;
  /** The agent's last list of questions, quoted. */
  list?: string;
  workspace: Workspace;
}

/** Oldest first, and with what takes one back, as a later one beats an earlier one. One typed again moves to its new place. */
function withTypedRules(carried: readonly string[], said: readonly UserMessage[], now: number): string[] {
  const keyOf = (item: string): string => item.replace(/ \([^()]*\)$/, '').replace(/^["“]|[.!"”]+$/g, '');
  const fresh = said.flatMap(({ text, at = now }) =>
    sentencesOf(text).flatMap((sentence) => {
      const kind = sentence.length <= MAX_RULE_CHARS ? instructionKind(sentence) : undefined;
      return isLastingRule(kind) || kind === 'withdrawal' ? `“${sentence}” (${dayOf(at)})` : [];
    }),
  );
  const rules = new Map<string, string>();
  for (const item of [...carried, ...fresh.slice(-MAX_NEW_RULES)]) {
    rules.delete(keyOf(item));
    rules.set(keyOf(item), item);
  }
  return [...rules.values()];
}

const heardUntil = (checkpoint?: Checkpoint): number => Date.parse(checkpoint?.header.heard ?? '');

/** Newest first, without those that were written after a message that the user has since rewound. */
function liveCheckpoints(home: string, newest: string | undefined, transcript?: Transcript): Checkpoint[] {
  const typed = transcript?.messages.filter((message) => message.typed && !message.isCopy) ?? [];
  const chain = new Map<string, Checkpoint>();
  for (let path = newest; path && !chain.has(path); path = chain.get(path)?.header.predecessor) {
    const checkpoint = checkpointIfWhole(home, path);
    if (checkpoint) chain.set(path, checkpoint);
  }
  return [...chain.values()].filter((each) => !typed.findLast(({ at }) => at === heardUntil(each))?.isRewound);
}

/** `previous` names the predecessor where it is not the session's newest checkpoint. */
export function situationOf(runtime: SessionRuntime, origin: Origin, previous?: { path?: string }): Situation {
  const state: SessionState = origin.agent ? { version: 1 } : readState(runtime.home, origin.session);
  const transcript = readSession(runtime, origin);
  const checkpoints = liveCheckpoints(runtime.home, previous ? previous.path : state.checkpoint, transcript);
  const written = checkpoints.find(({ header }) => header.writer !== 'model-free');
  const messages = readDialogue(runtime, origin, transcript);
  const uses = toolUsesOf(messages);
  const mask = (text: string): string => maskSecrets(text, runtime).text;
  const said = userMessages(messages, mask);
  const quotes = quoteUser(said, NOTES_CHARS);
  const typedSince = said.filter(({ at }) => !((at ?? Number.NaN) <= heardUntil(written)));
  const { rules, open } = obligationsOf(written?.sections);
  // A rule is carried only while every message since, of which any may have ended it, is carried too.
  const heard = typedSince.filter((message) => quotes.messages.includes(message));
  return {
    runtime,
    origin,
    state,
    mask,
    transcript,
    messages,
    uses,
    said,
    quotes,
    predecessor: checkpoints[0],
    written,
    typedSince,
    owed: { open, rules: withTypedRules(heard.length === typedSince.length ? rules : [], heard, runtime.now()) },
    list: pendingList(messages, said, runtime.now(), mask),
    workspace: workspaceOf(runtime.project, uses, runtime.env),
  };
}

/** What a quotation may be taken from. Undefined when there is no record of the session to check one against. */
export function userTextOf({ said }: Pick<Situation, 'said'>): string[] | undefined {
  return said.length > 0 ? said.map(({ text }) => text) : undefined;
}
