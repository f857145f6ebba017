import { markdownLines } from '../../core/markdown.ts';
import { type InstructionKind, instructionKind, isLastingRule } from '../../rules/instructions.ts';
import type { UserMessage } from './user-messages.ts';

/** A message up to this long is kept whole or not at all, so that a rule stays with its exception. */
const WHOLE_CHARS = 400;
const MAX_SENTENCE_CHARS = 600;
/** Less code or output than this, in one stretch, is part of what the user is saying. */
const MIN_PASTE_CHARS = 300;
/** Past this, a message is mostly pasted even if it is prose, and only its two ends are read. */
const READ_CHARS_PER_END = 6000;
const SENTENCE =
  /\S.*?(?:(?<!\b(?:e\.g|i\.e|vs|etc)|^\s{0,4}\d\d?)[.!?](?=\s)(?!\s+(?:unless|except)\b)|[。！？।؟]|$)/gim;
const PLAIN_WORD = /^[\p{P}]{0,3}[\p{L}\p{M}'’-]+\p{P}{0,4}$/u;
const UNSPACED_LETTER = /[\u0e00-\u0eff\u3040-\u9fff]/;
const LIST_ITEM = /^\s*(?:[-*•]|\d{1,2}[.)]) /;
/** Quotations, tables, comments, log lines and code. */
const QUOTED = /^\s*(?:[>|]|\/\/|(?:npm )?(?:warn(?:ing)?|error|hint)[:[])|(?:[)}];|\{)\s?$/i;

export interface Sentence {
  text: string;
  kind?: InstructionKind;
}

/** The least that can be carried over of a message: all of a short one, or a sentence of a long one. */
export interface Part {
  message: UserMessage;
  start: number;
  end: number;
  text: string;
  sentences: Sentence[];
}

interface Line {
  text: string;
  start: number;
  isProse: boolean;
}

/** Most of what a person writes is plain words, in any language. Most of a log or a command is not. */
function readsAsProse(line: string): boolean {
  const words = line.slice(0, WHOLE_CHARS).match(/`[^`]*`|\S+/g) ?? [];
  const plain = words.filter((word) => PLAIN_WORD.test(word) || UNSPACED_LETTER.test(word) || word.startsWith('`'));
  if (QUOTED.test(line)) return false;
  if (LIST_ITEM.test(line) || /^#+ /.test(line) || plain.length > 0.6 * words.length) return true;
  // "Never touch src/a.ts or src/b.ts" is mostly paths.
  return plain[0] === words[0] && plain[1] === words[1] && instructionKind(line.slice(0, WHOLE_CHARS)) !== undefined;
}

/** Joins lines that were wrapped in mid-sentence, and leaves every character at its offset. */
function unwrapped(text: string): string {
  return text
    .replace(/\n(?<=.{60}[\p{L},]\r?\n)(?=[ \t]*\p{Ll}+ \p{Ll}|[ \t]*\p{Ll}+\.\s*$)/gmu, ' ')
    .replaceAll('\r', ' ');
}

function linesWithoutPastes(text: string): Line[] {
  const runs: Line[][] = [];
  let start = 0;
  for (const line of markdownLines(unwrapped(text))) {
    const isRead = start < READ_CHARS_PER_END || start + line.text.length > text.length - READ_CHARS_PER_END;
    const isProse = isRead && !line.inCode && readsAsProse(line.text);
    if (line.text.trim() !== '') {
      if (isProse || runs.at(-1)?.[0]?.isProse !== false) runs.push([]);
      runs.at(-1)?.push({ text: line.text, start, isProse });
    }
    start += line.text.length + 1;
  }
  return runs.flatMap((run) => {
    if (run[0]?.isProse || run.reduce((chars, line) => chars + line.text.length, 0) < MIN_PASTE_CHARS) return run;
    // People type their question on the line where the paste begins.
    const [first] = run;
    const opening = first?.start === 0 ? /^.{10,200}?[:?](?= )/.exec(first.text)?.[0] : undefined;
    return opening && readsAsProse(opening) ? [{ text: opening, start: 0, isProse: true }] : [];
  });
}

function sentenceParts(message: UserMessage): Part[] {
  const parts: Part[] = [];
  let listKind: InstructionKind | undefined;
  for (const line of linesWithoutPastes(message.text)) {
    const inherited = LIST_ITEM.test(line.text) ? listKind : undefined;
    for (const { 0: found, index } of line.text.matchAll(SENTENCE)) {
      const [text, start] = [found.trimEnd(), line.start + index];
      const isRead = start < READ_CHARS_PER_END || start > message.text.length - READ_CHARS_PER_END;
      if (!isRead || text.length > READ_CHARS_PER_END) continue;
      const kind = inherited ?? (line.isProse && text.length <= MAX_SENTENCE_CHARS ? instructionKind(text) : undefined);
      const end = start + text.length;
      parts.push({ message, start, end, text: message.text.slice(start, end), sentences: [{ text, kind }] });
    }
    const lead = parts.at(-1)?.sentences[0];
    if (!LIST_ITEM.test(line.text))
      listKind = isLastingRule(lead?.kind) && isHeading(line.text) ? lead?.kind : undefined;
  }
  return parts;
}

/** The items under "Rules:" or "Never touch these:" are rules too. */
const isHeading = (line: string): boolean => /[:：]\W*$|^#+ /.test(line);

/** A message's parts, in order. Pasted code and output are in none of them. */
export function messageParts(message: UserMessage): Part[] {
  const parts = sentenceParts(message);
  const { text } = message;
  if (text.length > WHOLE_CHARS) return parts;
  return [{ message, start: 0, end: text.length, text, sentences: parts.flatMap(({ sentences }) => sentences) }];
}
