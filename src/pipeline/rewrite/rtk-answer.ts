import { shellQuoted } from '../../core/shell-quote.ts';
import { type Pipeline, parseLine, type SimpleCommand } from '../../shell/parse.ts';

export const RTK = 'rtk';

/** A command with its words as they were typed, so that a change of quoting counts as a change. */
interface Spelling {
  surroundings: string;
  words: string[];
}

function spellingOf({ assignments, name, args, redirects }: SimpleCommand, line: string): Spelling {
  const words = [name, ...args].map((word) => line.slice(word.start, word.end));
  return { surroundings: JSON.stringify([assignments, redirects]), words };
}

function sameWords(left: readonly string[], right: readonly string[]): boolean {
  return left.length === right.length && left.every((word, at) => word === right[at]);
}

/** The ways RTK may spell a command: with `rtk` in front, or for `cat`, as `rtk read`. */
function rtkSpellings(words: readonly string[]): string[][] {
  const spellings = [[RTK, ...words]];
  if (words[0] !== 'cat') return spellings;
  const files = words.slice(1).filter((word) => !word.startsWith('-'));
  const flags = words.slice(1).filter((word) => word.startsWith('-'));
  if (flags.some((flag) => flag !== '-n')) return spellings;
  return [...spellings, [RTK, 'read', ...flags, ...files], [RTK, 'read', ...files, ...flags]];
}

/** `head -20 f` as `rtk read f --head-lines 20`, and the same for `tail`. */
function rtkRangeSpellings(words: readonly string[]): string[][] {
  const [, end, count, file] = /^(head|tail) (?:-n ?|-|--lines[= ])(\d+) ([^\s-]\S*)$/.exec(words.join(' ')) ?? [];
  return count && file ? [[RTK, 'read', file, `--${end}-lines`, count]] : [];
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
  if (proposed.kind !== 'parsed' || proposed.pipelines.length !== pipelines.length) return undefined;
  const texts = new Map<Pipeline, string>();
  for (const [at, pipeline] of pipelines.entries()) {
    const { joiner, stages } = pipeline;
    const theirs = proposed.pipelines[at];
    if (theirs?.joiner !== joiner || theirs.stages.length !== stages.length) return undefined;
    for (const [place, stage] of stages.entries()) {
      const theirStage = theirs.stages[place];
      if (!theirStage) return undefined;
      const [before, after] = [spellingOf(stage, command), spellingOf(theirStage, answer)];
      if (before.surroundings !== after.surroundings) return undefined;
      if (sameWords(before.words, after.words)) continue;
      const allowed = [...rtkSpellings(before.words), ...rtkRangeSpellings(before.words)];
      if (place < stages.length - 1 || !allowed.some((words) => sameWords(words, after.words))) return undefined;
      const { start, end } = theirStage.name;
      texts.set(pipeline, answer.slice(theirs.start, start) + shellQuoted(program) + answer.slice(end, theirs.end));
    }
  }
  return texts.size > 0 ? texts : undefined;
}
