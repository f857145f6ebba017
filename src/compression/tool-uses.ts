import { groupedBy } from '../core/lists.ts';
import { shellQuoted } from '../core/shell-quote.ts';
import { stepsOf } from '../rules/output-steps.ts';
import type { CallResult, Message, ToolCall } from '../sessions/message.ts';
import { simpleCommands } from '../shell/commands.ts';
import { isStillRunning, outcomeOf } from './outcome.ts';

// What a session did, as its calls show it. Notes, checkpoints and summaries all take it from here. Nothing is masked.

/** Setting the scene: a failure of these says nothing about the work. */
const INCIDENTAL =
  /^(?:cd|echo|printf|export|set|source|sleep|test|\[+|true|false|which|tee|spillway|(?:Set|Select)-\w+)$/;

/** The last name in the path that a line changes to. */
const FOLDER = /\bcd +\S*?([\w.-]+)["'/\\]*(?:[\s;&]|$)/;

/** A call with what came of it. */
export interface ToolUse extends ToolCall {
  /** The place of its reply in the conversation. */
  position: number;
  result: CallResult;
}

/** A shell call that did more than look around. */
export interface Run {
  use: ToolUse;
  /** Its builds, tests and linters, or else its commands that do work, without the pipes and steps around them. */
  label: string;
  isCheck: boolean;
}

export interface Failure extends Run {
  /** One of the output's own lines. */
  reason?: string;
  /** A later run of the same command or task that did not fail. */
  later?: Run & { hasPassed: boolean };
}

export function toolUsesOf(messages: readonly Message[]): ToolUse[] {
  const results = new Map(messages.flatMap((message) => message.results).map((result) => [result.callId, result]));
  return messages.flatMap((message, position) =>
    message.calls.flatMap((call) => {
      const result = results.get(call.id);
      return result ? { ...call, position, result } : [];
    }),
  );
}

/** The last successful edit or read of each file, newest first. */
export function filesOf(uses: readonly ToolUse[], kind: 'edit' | 'read'): Map<string, ToolUse> {
  const files = new Map<string, ToolUse>();
  for (const use of uses.toReversed())
    if (use.kind === kind && use.path && !use.result.isError && !files.has(use.path)) files.set(use.path, use);
  return files;
}

/** The items of the agent's own task list that were never completed. */
export function openTasks(uses: readonly ToolUse[]): string[] {
  let todos: Record<string, unknown>[] = [];
  const tasks = new Map<string, unknown>();
  for (const { input, result } of uses.filter((use) => use.kind === 'todo' && !use.result.isError)) {
    if (Array.isArray(input.todos)) todos = input.todos.map(Object);
    if (input.subject && !input.taskId) tasks.set(/#(\d+)/.exec(result.text)?.[1] ?? result.callId, input.subject);
    if (input.status === 'completed' || input.status === 'deleted') tasks.delete(`${input.taskId}`);
  }
  const unfinished = todos.filter((todo) => todo.status !== 'completed').map((todo) => todo.content);
  return [...unfinished, ...tasks.values()].filter((task) => typeof task === 'string');
}

const lineOf = (words: readonly string[]): string => words.map(shellQuoted).join(' ');

/** `go test` or `npm run build`: what runs of one task share, whatever their arguments. */
const taskOf = (words: readonly string[]): string =>
  lineOf(words.slice(0, /^(?:run|-m)$/.test(words[1] ?? '') ? 3 : 2));

/** A line's builds and tests, or else the commands in it that do other work. */
function chiefCommands(line: string): { chief: string[][]; isCheck: boolean } {
  const commands = simpleCommands(line).filter(([program = '']) => !INCIDENTAL.test(program));
  const byOutput = groupedBy(commands, (words) => stepsOf(lineOf(words))[0]?.prints);
  return { chief: byOutput.get('log') ?? byOutput.get('unknown') ?? [], isCheck: byOutput.has('log') };
}

/** A pass says more than a run with no verdict, and the same command more than one like it. */
const proofOf = ({ label }: Failure, later: Failure['later']): number =>
  later ? 1 + 2 * Number(later.hasPassed) + Number(later.label === label) : 0;

/** Every run, and the last failure of each command, both oldest first. */
export function runsOf(uses: readonly ToolUse[]): { runs: Run[]; failures: Failure[] } {
  const runs: Run[] = [];
  const failures = new Map<string, Failure & { folder: string; tasks: string[] }>();
  for (const use of uses) {
    const { command, result } = use;
    if (!command || result.neverRan) continue;
    const { chief, isCheck } = chiefCommands(command);
    if (chief.length === 0) continue;
    const folder = FOLDER.exec(command)?.[1] ?? '';
    const run = { use, label: chief.map(lineOf).join('; '), isCheck };
    const [key, tasks] = [`${folder} ${run.label}`, chief.map(taskOf)];
    const { verdict, reason } = outcomeOf(use, result) ?? {};
    runs.push(run);
    if (verdict === 'failed') {
      failures.delete(key);
      failures.set(key, { ...run, reason, folder, tasks });
    } else if (!isStillRunning(use, result))
      for (const failure of failures.values()) {
        const isHere = folder === failure.folder || folder === '' || failure.folder === '';
        const isAlike = isCheck ? failure.tasks.every((task) => tasks.includes(task)) : run.label === failure.label;
        const later = { ...run, hasPassed: verdict === 'passed' };
        if (isHere && isAlike && proofOf(failure, later) > proofOf(failure, failure.later)) failure.later = later;
      }
  }
  return { runs, failures: [...failures.values()] };
}

/** What became of a failure. `name` says how the later run is to be named. */
export function sequelOf({ label, later }: Failure, name: (label: string) => string): string {
  if (!later) return 'no later pass seen';
  const which = later.label === label ? '' : `${name(later.label)} `;
  return `later ${which}${later.hasPassed ? 'passed' : 'ran with no failure seen'}`;
}
