import { shellQuoted } from '../../core/shell-quote.ts';
import { withSpansReplaced } from '../../shell/edit.ts';
import { type Pipeline, parseLine, type SimpleCommand, type Word } from '../../shell/parse.ts';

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
 * goes straight to the model. Gives the line to run, with `program` for each `rtk`.
 */
export function checkedAnswer(
  command: string,
  pipelines: readonly Pipeline[],
  answer: string,
  program: string,
): string | undefined {
  const proposed = parseLine(answer);
  if (proposed.kind !== 'parsed' || proposed.pipelines.length !== pipelines.length) return undefined;
  const inserted: Word[] = [];
  for (const [at, { joiner, stages }] of pipelines.entries()) {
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
      inserted.push(theirStage.name);
    }
  }
  const line = answer.slice(0, proposed.pipelines.at(-1)?.end);
  return inserted.length > 0 ? withSpansReplaced(line, inserted, () => shellQuoted(program)) : undefined;
}
