import { markdownLines } from '../../core/markdown.ts';
import { instructionKind } from '../../rules/instructions.ts';

const READ_CHARS = 400;
const SENTENCE =
  /\S.*?(?:(?<!\b(?:e\.g|i\.e|vs|etc)|^\s{0,4}\d\d?)[.!?](?=\s)(?!\s+(?:unless|except)\b)|[。！？।؟]|$)/gi;
const WRAP = /\r?\n(?<=.{60}[\p{L},]\r?\n)(?=[ \t]*\p{Ll}+ \p{Ll}|[ \t]*\p{Ll}+\.\s*$)/gmu;
const PLAIN_WORD = /^`|^\p{P}{0,3}[\p{L}\p{M}'’-]+\p{P}{0,4}$|[\u0e00-\u0eff\u3040-\u9fff]/u;
const ITEM_OR_HEADING = /^\s*(?:[-*•]|\d{1,2}[.)]|#+) /;
/** Quotations, tables, comments, log lines and code. */
const QUOTED = /^\s*(?:[>|]|\/\/|(?:npm )?(?:warn(?:ing)?|error|hint)[:[])|(?:[)}];|\{)\s?$/i;

/** Most of what a person writes is plain words, in any language. Most of a log or a command is not. */
function readsAsProse(line: string): boolean {
  const start = line.slice(0, READ_CHARS);
  const words = start.match(/`[^`]*`|\S+/g) ?? [];
  const plain = words.filter((word) => PLAIN_WORD.test(word));
  if (QUOTED.test(line)) return false;
  if (ITEM_OR_HEADING.test(line) || plain.length > 0.6 * words.length) return true;
  // "Never touch src/a.ts or src/b.ts" is mostly paths.
  return plain[0] === words[0] && plain[1] === words[1] && instructionKind(start) !== undefined;
}

/** Each line of a message, and whether someone wrote it. The others are blank, or pasted code or output. */
export function proseLines(message: string): { text: string; isProse: boolean }[] {
  return markdownLines(message).map(({ text, inCode }) => ({ text, isProse: !inCode && readsAsProse(text) }));
}

/** The sentences of a message, without its code, tables and pastes. */
export function sentencesOf(message: string): string[] {
  return proseLines(message.replace(WRAP, ' ')).flatMap(({ text, isProse }) =>
    isProse ? (text.trim().match(SENTENCE) ?? []) : [],
  );
}
