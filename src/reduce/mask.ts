import { isWideText } from '../core/terminal-text.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with the escape character
const COLOUR_CODE = /\x1b(?:\[[\d;:]*[mK]|\(B)/g;
const COLOUR_INSIDE_WORD = new RegExp(`\\w(?<!${COLOUR_CODE.source})(?:${COLOUR_CODE.source}){1,8}\\w`);
/** Text that holds nothing but masks, ours or the untagged ones of 0.1.0. */
const ONLY_MASKS = /^(?:\s*\[masked(?:#[0-9a-f]{8})?\]){0,500}\s*$/;
/** A value this long that is not random is passed over whole, or each name inside it would scan it again. */
const MAX_RESCANNED_CHARS = 300;
const MIN_RANDOM_CHARS = 16;
const RANDOM_SAMPLE_CHARS = 200;
/** Random text changes between capitals, small letters and digits about every 2 characters, and names every 4 or more. */
const MAX_RANDOM_PIECE_CHARS = 3;

interface SecretForm {
  /** Has a group named `secret`. */
  pattern: string;
  /** The form holds only for a value that looks generated. */
  random?: boolean;
}

/** One family of secrets. The text is scanned once for `anchor`, and the forms are tried only where it ends. */
export interface SecretRule {
  anchor: string;
  ignoreCase?: boolean;
  /** The anchor is the start of the secret. It stays in view, but counts towards the mask's tag. */
  isPrefix?: boolean;
  /** Pieces of pattern that the anchor and the forms share, written there as `{{name}}`. */
  terms?: Record<string, string>;
  /** The first one that matches wins. */
  forms: SecretForm[];
}

export interface Masked {
  text: string;
  count: number;
}

interface Span {
  start: number;
  end: number;
  /** Where the secret starts, with the prefix that stays in view. */
  from: number;
}

function looksRandom(value: string): boolean {
  // Short parts, as in a path, a date or a version, say nothing either way.
  const parts = value.slice(0, RANDOM_SAMPLE_CHARS).match(/[A-Za-z\d]{8,}/g) ?? [];
  const pieces = parts.flatMap((part) => part.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []);
  const chars = parts.join('').length;
  return chars >= MIN_RANDOM_CHARS && chars / pieces.length <= MAX_RANDOM_PIECE_CHARS;
}

export function withTerms(pattern: string, terms: Record<string, string>): string {
  return pattern.replace(/\{\{(\w+)\}\}/g, (term, name) => terms[name] ?? term);
}

/** Gives a function that finds one rule's secrets. A form is compiled when its anchor is first met. */
export function secretFinder(rule: SecretRule): (text: string) => Span[] {
  const { anchor, ignoreCase, isPrefix, terms = {}, forms } = rule;
  const compiled: RegExp[] = [];
  function secretAt(text: string, at: number): [number, number] | undefined {
    for (const [index, { pattern, random }] of forms.entries()) {
      const form = compiled[index] ?? new RegExp(withTerms(pattern, terms), 'dmy');
      compiled[index] = form;
      form.lastIndex = at;
      const span = form.exec(text)?.indices?.groups?.secret;
      if (!span) continue;
      if (!random || looksRandom(text.slice(...span))) return span;
      if (span[1] - span[0] > MAX_RESCANNED_CHARS) return [span[1], span[1]];
    }
    return undefined;
  }
  return (text) => {
    const anchors = new RegExp(withTerms(anchor, terms), ignoreCase ? 'gi' : 'g');
    const spans: Span[] = [];
    for (let match = anchors.exec(text); match; match = anchors.exec(text)) {
      const [start, end] = secretAt(text, anchors.lastIndex) ?? [0, 0];
      anchors.lastIndex = Math.max(anchors.lastIndex, end);
      if (start < end) spans.push({ start, end, from: isPrefix ? match.index : start });
    }
    return spans;
  };
}

function withoutOverlaps(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const open = merged.at(-1);
    if (open && span.start < open.end) open.end = Math.max(open.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

/** Replaces each secret by its mask. One of several lines is masked line by line, so that line numbers hold. */
export function maskSpans(text: string, spans: readonly Span[], maskOf: (secret: string) => string): Masked {
  let masked = '';
  let copied = 0;
  let count = 0;
  for (const { start, end, from } of withoutOverlaps(spans)) {
    const secret = text.slice(start, end);
    if (ONLY_MASKS.test(secret)) continue;
    const whole = text.slice(from, end);
    const mask = maskOf(whole.includes('\n') ? whole.replace(/\s+/g, '') : whole);
    masked += text.slice(copied, start) + secret.replace(/\S[^\r\n]*/g, mask);
    copied = end;
    count++;
  }
  return { text: masked + text.slice(copied), count };
}

/** Colour codes, and the zeros of UTF-16, would hide a secret from the rules. A line with one is kept without them. */
export function maskUnderColour(text: string, mask: (text: string) => Masked): Masked {
  const plain = (isWideText(text) ? text.replaceAll('\0', '') : text).replace(COLOUR_CODE, '');
  const masked = mask(plain);
  if (plain.length === text.length) return masked;
  const [coloured, plainLines] = [text.split('\n'), plain.split('\n')];
  const lines = masked.text.split('\n').map((line, at) => (line === plainLines[at] ? coloured[at] : line));
  const recoloured = lines.join('\n');
  // Without its colour code, a key may run into the word before it, where the rules do not look for one.
  const again = COLOUR_INSIDE_WORD.test(recoloured) ? mask(recoloured) : { text: recoloured, count: 0 };
  return { text: again.text, count: masked.count + again.count };
}
