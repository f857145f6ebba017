import { clipped } from '../../core/lines.ts';
import { type ToolUse, textField } from '../tool-uses.ts';
import type { Mask, Note } from './note.ts';

const COMMIT_LINE = /^\[[^\s\]]+ (?:\(root-commit\) )?[0-9a-f]{7,12}\] .+/gm;
const PULL_REQUEST = /^https:\/\/\S+\/(?:pull|merge_requests)\/\d+$/gm;
const ANSWER = /"([^"\n]{1,400})"="([^\n]{1,400}?)"(?=[,.] |\.?$| )/g;
const REFUSAL_WITH_REASON = /^The user doesn't want.*the user said:\n(?!The user wants to clarify)(.+)/s;
const LATEST_COMMITS = 3;
const MAX_NOTE_CHARS = 240;

type Finding = Omit<Note, 'position'>;

/** The items of the agent's own task list that were never completed. */
function openTasks(uses: readonly ToolUse[]): string[] {
  let todos: Record<string, unknown>[] = [];
  const tasks = new Map<string, string>();
  for (const { name, input, result } of uses.filter((use) => !use.result.isError)) {
    if (name === 'TodoWrite' && Array.isArray(input.todos)) todos = input.todos.map(Object);
    if (name === 'TaskCreate') tasks.set(/#(\d+)/.exec(result.text)?.[1] ?? result.callId, textField(input, 'subject'));
    if (name === 'TaskUpdate' && /completed|deleted/.test(textField(input, 'status'))) tasks.delete(`${input.taskId}`);
  }
  const unfinished = todos.filter((todo) => todo.status !== 'completed').map((todo) => textField(todo, 'content'));
  return [...unfinished, ...tasks.values()].filter((task) => task !== '');
}

/** What the user said through a tool: an answer to a question, or the reason for refusing a call. */
function userFindings({ name, result }: ToolUse): Finding[] {
  const answers = name === 'AskUserQuestion' ? [...result.text.matchAll(ANSWER)] : [];
  const reason = result.isError ? REFUSAL_WITH_REASON.exec(result.text)?.[1] : undefined;
  const said = reason ? [reason] : answers.map(([, question, answer]) => `${answer} (asked: ${question})`);
  return said.map((text) => ({ section: 'dialogue', speaker: 'User', text, weight: 7.5 }));
}

function publishedFindings({ input, result }: ToolUse): Finding[] {
  const command = textField(input, 'command');
  const commits = /\bcommit\b/.test(command) ? result.text.match(COMMIT_LINE) : undefined;
  const requests = /\b[pm]r create\b/.test(command) ? result.text.match(PULL_REQUEST) : undefined;
  return [
    ...(commits ?? []).map((text) => ({ section: 'commits' as const, text, weight: 5 })),
    ...(requests ?? []).map((address) => ({ section: 'commits' as const, text: `Opened ${address}`, weight: 7 })),
  ];
}

/** Commits, pull requests, the user's answers and unfinished tasks, none of which need be in any message. */
export function progressNotes(uses: readonly ToolUse[], mask: Mask): Note[] {
  const found = uses.flatMap((use) =>
    [...userFindings(use), ...publishedFindings(use)].map((finding) => ({ ...finding, position: use.position })),
  );
  for (const note of found.filter(({ section }) => section === 'commits').slice(-LATEST_COMMITS)) note.weight = 7;
  const position = uses.at(-1)?.position ?? 0;
  const open = openTasks(uses).map((text): Note => ({ section: 'open', position, text, weight: 8 }));
  return [...found, ...open].map((note) => ({ ...note, text: clipped(mask(note.text), MAX_NOTE_CHARS) }));
}
