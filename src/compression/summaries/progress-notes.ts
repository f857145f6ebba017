import { clipped } from '../../core/lines.ts';
import type { Message } from '../../sessions/message.ts';
import { type ToolUse, textField } from '../tool-uses.ts';
import type { Mask, Note } from './note.ts';

const COMMIT_LINE = /^\[[^\s\]]+ (?:\(root-commit\) )?[0-9a-f]{7,12}\] .+/gm;
const PULL_REQUEST = /^https:\/\/\S+\/(?:pull|merge_requests)\/\d+$/gm;
const LATEST_COMMITS = 3;
const MAX_NOTE_CHARS = 240;

type Finding = Omit<Note, 'position'>;

/** The items of the agent's own task list that were never completed. */
function openTasks(uses: readonly ToolUse[]): string[] {
  let todos: Record<string, unknown>[] = [];
  const tasks = new Map<string, string>();
  for (const { input, result } of uses.filter((use) => use.kind === 'todo' && !use.result.isError)) {
    if (Array.isArray(input.todos)) todos = input.todos.map(Object);
    if (input.subject && !input.taskId)
      tasks.set(/#(\d+)/.exec(result.text)?.[1] ?? result.callId, textField(input, 'subject'));
    if (input.taskId && /completed|deleted/.test(textField(input, 'status'))) tasks.delete(`${input.taskId}`);
  }
  const unfinished = todos.filter((todo) => todo.status !== 'completed').map((todo) => textField(todo, 'content'));
  return [...unfinished, ...tasks.values()].filter((task) => task !== '');
}

/** What the user said outside a prompt: an answer to a question, the reason for refusing a call, or a goal. */
function userNotes({ typed = [] }: Message, position: number): Note[] {
  return typed
    .filter(({ source }) => source === 'answer' || source === 'refusal' || source === 'goal')
    .map(({ text, about }) => (about ? `${text} (asked: ${about})` : text))
    .map((text) => ({ section: 'dialogue', speaker: 'User', text, weight: 7.5, position }));
}

function publishedFindings({ command = '', result }: ToolUse): Finding[] {
  const commits = /\bcommit\b/.test(command) ? result.text.match(COMMIT_LINE) : undefined;
  const requests = /\b[pm]r create\b/.test(command) ? result.text.match(PULL_REQUEST) : undefined;
  return [
    ...(commits ?? []).map((text) => ({ section: 'commits' as const, text, weight: 5 })),
    ...(requests ?? []).map((address) => ({ section: 'commits' as const, text: `Opened ${address}`, weight: 7 })),
  ];
}

/** Commits, pull requests, the user's answers and unfinished tasks, none of which need be in any message. */
export function progressNotes(messages: readonly Message[], uses: readonly ToolUse[], mask: Mask): Note[] {
  const found = uses.flatMap((use) =>
    publishedFindings(use).map((finding) => ({ ...finding, position: use.position })),
  );
  for (const note of found.filter(({ section }) => section === 'commits').slice(-LATEST_COMMITS)) note.weight = 7;
  const position = uses.at(-1)?.position ?? 0;
  const open = openTasks(uses).map((text): Note => ({ section: 'open', position, text, weight: 8 }));
  return [...messages.flatMap(userNotes), ...found, ...open].map((note) => ({
    ...note,
    text: clipped(mask(note.text), MAX_NOTE_CHARS),
  }));
}
