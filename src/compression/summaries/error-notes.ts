import { win32 } from 'node:path';
import { clipped } from '../../core/lines.ts';
import { failureReason, isFailureLine } from '../../reduce/failure-line.ts';
import { changedFile, type ToolUse } from '../tool-uses.ts';
import type { Mask, Note } from './note.ts';

/** Looking around and setting the scene: a failure of these says nothing about the work. */
const INCIDENTAL =
  /^(?:cd|echo|printf|export|set|source|sleep|ls|cat|head|tail|sed|awk|grep|rg|find|tree|wc|which|test|true|for|do|done|if|then|fi|git (?:add|diff|log|show|status))(?: |$)|^[^\w./]|^\w+=\S*$/;
const CHECK = /\b(?:test|pytest|vitest|jest|build|compile|lint|vet|tsc|check|clippy)\b/;
const COMMAND = /(^|&&|\|\||[;|&\n])((?:"[^"]*"|'[^']*'|[^;|&\n]){0,2000})/g;
const MAX_NAMED_FILES = 3;

interface Failure {
  position: number;
  shown: string;
  output: string;
  editedSince: Set<string>;
}

/** The commands of a command line that do real work. They only label a note, so a rough split will do. */
function commandsIn(commandLine: string): string[] {
  const beforeInput = (commandLine.split('<<')[0] ?? '').replaceAll('2>&1', '');
  return Array.from(beforeInput.matchAll(COMMAND))
    .filter(([, separator]) => separator !== '|')
    .map(([, , command = '']) => command.trim())
    .filter((command) => command !== '' && !INCIDENTAL.test(command));
}

/** `go test` or `npm run build`: what runs of one task share, whatever their arguments. */
function taskOf(command: string): string {
  const words = command.split(/\s+/).filter((word) => !word.includes('='));
  return words.slice(0, words[1] === 'run' || words[1] === '-m' ? 3 : 2).join(' ');
}

function noteOf(task: string, failure: Failure, passed: string | undefined, mask: Mask): Note[] {
  const line = clipped(failureReason(mask(failure.output)) ?? '', 160);
  // With no such line, the status may as well be that of a `grep` later in the same command line.
  if (!line) return [];
  const files = [...failure.editedSince];
  const edited = files.slice(0, MAX_NAMED_FILES).join(', ') + (files.length > MAX_NAMED_FILES ? ' and more' : '');
  const quoted = (command: string): string => `\`${clipped(mask(command), 70)}\``;
  const outcome =
    passed === undefined
      ? 'no later pass seen'
      : `${edited && `edited ${edited}, `}then ${passed === failure.shown ? 'it' : quoted(passed)} passed`;
  const text = `${quoted(failure.shown)} failed: ${line} → ${outcome}`;
  const isUnsettledCheck = passed === undefined && CHECK.test(task);
  const weight = isUnsettledCheck ? 8 : edited ? 5.5 : 4;
  return [{ section: 'errors', position: failure.position, text, weight }];
}

/** Each command that failed, with its most telling line and the edits that came before its task next passed. */
export function errorNotes(uses: readonly ToolUse[], mask: Mask): Note[] {
  const notes: Note[] = [];
  const failing = new Map<string, Failure>();
  for (const use of uses) {
    const file = changedFile(use);
    if (file) for (const failure of failing.values()) failure.editedSince.add(win32.basename(file));
    const { text: output, isError, neverRan } = use.result;
    if (neverRan || use.input.run_in_background === true) continue;
    const commands = commandsIn(use.command ?? '');
    const [tasks, shown] = [commands.map(taskOf), commands.join('; ')];
    const check = tasks.findLast((task) => CHECK.test(task));
    // A pipe into `tail` hides the exit status.
    const failed = check && isFailureLine(failureReason(output) ?? '') ? check : isError && tasks.at(-1);
    if (failed) {
      if (!failing.has(failed)) failing.set(failed, { position: use.position, shown, output, editedSince: new Set() });
      continue;
    }
    for (const task of tasks) {
      const earlier = failing.get(task);
      if (earlier) notes.push(...noteOf(task, earlier, shown, mask));
      failing.delete(task);
    }
  }
  return [...notes, ...[...failing].flatMap(([task, failure]) => noteOf(task, failure, undefined, mask))];
}
