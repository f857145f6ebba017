import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import { failureLines, fileLines, noiseLines } from '../reduce/named-lines.ts';
import type { Hints } from '../reduce/plan.ts';
import { stepsOf } from '../rules/output-steps.ts';
import { builtInRulesFor } from '../rules/reducer.ts';
import { type Artifact, textOf } from './artifact-file.ts';

/** Plans are made here only to learn what each line is, so their room does not matter. */
const ROOM_CHARS = 12_000;

export interface LineFilter {
  /** Leave out a log's noise: passing tests, progress, library frames and repeats. */
  fold?: boolean;
  /** Only the failures with this text in their names, or failing that in their reports. */
  failure?: string;
  /** Only the hunks or search hits of this file. The end of its path is enough. */
  file?: string;
}

/** Tells the lines, by number, that a filter lets through. Gives undefined when it asks for nothing. */
export function lineTest(
  artifact: Artifact,
  { fold, failure, file }: LineFilter,
): ((line: number) => boolean) | undefined {
  if (!fold && !failure && !file) return undefined;
  const { id, subject, exitCode } = artifact;
  const text = textOf(artifact);
  const rules = builtInRulesFor(text, subject);
  const steps = stepsOf(subject);
  const hints: Hints = { tool: 'shell', subject, steps, exitCode, rules, depth: 'denoise', maxChars: ROOM_CHARS };
  const found = (lines: Set<number>, what: string, name: string): Set<number> => {
    if (lines.size > 0) return lines;
    throw new UserError(`Artifact ${id} has no ${what} "${clipped(name, 60)}". Look for it with --grep.`);
  };
  const ofFailure = failure ? found(failureLines(text, failure, hints), 'failure named', failure) : undefined;
  const ofFile = file ? found(fileLines(text, file, hints), 'hunks or hits for the file', file) : undefined;
  const noise = fold ? noiseLines(text, hints) : undefined;
  return (line) => (ofFailure?.has(line) ?? true) && (ofFile?.has(line) ?? true) && !noise?.has(line);
}
