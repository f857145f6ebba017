import { isDeepStrictEqual } from 'node:util';
import { shellQuoted } from '../../core/shell-quote.ts';
import { type Pipeline, parseLine, type SimpleCommand } from '../../shell/parse.ts';

export const RTK = 'rtk';

/** A command's words as they were typed, so that a change of quoting counts as a change. */
function typedWords({ name, args }: SimpleCommand, line: string): string[] {
  return [name, ...args].map((word) => line.slice(word.start, word.end));
}

/** Everything about a pipeline but its commands' words. */
function skeletonOf({ joiner, stages }: Pipeline): unknown[] {
  return [joiner, ...stages.map(({ assignments, redirects }) => [assignments, redirects])];
}

/** What RTK may put after `rtk`: the command itself, or `read` for `cat`, `head` and `tail`. */
function rtkSpellings(words: readonly string[]): (readonly string[])[] {
  const [, end, count, file] = /^(head|tail) (?:-n ?|-|--lines[= ])(\d+) ([^\s-]\S*)$/.exec(words.join(' ')) ?? [];
  if (count && file) return [words, ['read', file, `--${end}-lines`, count]];
  const files = words.slice(1).filter((word) => !word.startsWith('-'));
  const flags = words.slice(1).filter((word) => word.startsWith('-'));
  if (words[0] !== 'cat' || flags.some((flag) => flag !== '-n')) return [words];
  return [words, ['read', ...flags, ...files], ['read', ...files, ...flags]];
}

/**
 * Accepts RTK's answer only if it is the same command line with `rtk` put in, and only before commands whose output
 * goes straight to the model. Gives the new text of each pipeline that it changed, with `program` for `rtk`.
 */
export function checkedAnswer(
  command: string,
  pipelines: readonly Pipeline[],
  answer: string,
  program: string,
): Map<Pipeline, string> | undefined {
  const proposed = parseLine(answer);
  if (proposed.kind !== 'parsed') return undefined;
  if (!isDeepStrictEqual(proposed.pipelines.map(skeletonOf), pipelines.map(skeletonOf))) return undefined;
  const texts = new Map<Pipeline, string>();
  for (const [at, pipeline] of pipelines.entries()) {
    const theirs = proposed.pipelines[at] as Pipeline;
    for (const [place, stage] of theirs.stages.entries()) {
      const [before, after] = [typedWords(pipeline.stages[place] as SimpleCommand, command), typedWords(stage, answer)];
      if (isDeepStrictEqual(before, after)) continue;
      const isAllowed = rtkSpellings(before).some((words) => isDeepStrictEqual([RTK, ...words], after));
      if (!isAllowed || place < theirs.stages.length - 1) return undefined;
      const { start, end } = stage.name;
      texts.set(pipeline, answer.slice(theirs.start, start) + shellQuoted(program) + answer.slice(end, theirs.end));
    }
  }
  return texts.size > 0 ? texts : undefined;
}
