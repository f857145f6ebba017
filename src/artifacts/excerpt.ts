import { clipped, safeCut } from '../core/lines.ts';
import { shellQuoted } from '../core/shell-quote.ts';
import { plainText } from '../core/terminal-text.ts';
import { UserError } from '../core/user-error.ts';
import { gapMarker } from '../reduce/markers.ts';
import { compilePattern, isLong, piecesMatching, withinPatternDeadline } from '../search/grep.ts';
import { placeOf, type Quote } from '../search/passages.ts';
import { type Artifact, textOf } from './artifact-file.ts';
import { labelOf } from './source.ts';
import { type LineFilter, lineTest } from './wanted-lines.ts';

/** Under the size at which any host we know cuts a tool's result. */
export const EXCERPT_CHARS = 20_000;

export interface ExcerptRequest extends LineFilter {
  /** `A-B`, `A-` or `A`, numbered from 1. */
  lines?: string;
  /** Where to start in the first of those lines, from 1. */
  column?: number;
  /** A JavaScript regular expression. */
  grep?: string;
  ignoreCase?: boolean;
  /** Lines to add on each side of a match. */
  context?: number;
  /** The JSONPath whose values the artifact holds in place of its own lines. */
  path?: string;
  /** The room for the quoted text; the frame adds two short lines. */
  maxChars?: number;
}

export interface Excerpt {
  lines: Quote[];
  /** What to change in the request to get the rest. Absent when nothing is left. */
  next?: { lines: string; column?: number };
  /** The lines, under a first line that says where they are from. */
  text: string;
  /** The command that prints the rest. */
  more?: string;
}

/** The part of an artifact that is asked for. */
interface Span {
  artifact: Artifact;
  first: number;
  last: number;
  /** Characters to skip in the first line. */
  offset: number;
  /** Set when only some of its lines are asked for. */
  isWanted?: (line: number) => boolean;
}

function rangeOf({ id, lines: stored }: Artifact, lines: string | undefined): Pick<Span, 'first' | 'last'> {
  if (lines === undefined) return { first: 1, last: stored.length };
  const [, from, dash, to] = /^(\d+)(?:\s*([-–:,])\s*(\d+)?)?$/.exec(lines.trim()) ?? [];
  const first = Number(from);
  const last = to ? Number(to) : dash ? Number.POSITIVE_INFINITY : first;
  if (!(first >= 1 && last >= first)) {
    throw new UserError(
      `--lines must be a range from line 1 on, such as 40-80, 40- or 40, not "${clipped(lines, 60)}".`,
    );
  }
  if (first > stored.length) throw new UserError(`Artifact ${id} ends at line ${stored.length}, before line ${first}.`);
  return { first, last: Math.min(last, stored.length) };
}

function spanOf(artifact: Artifact, { lines, column = 1, ...filter }: ExcerptRequest): Span {
  return { artifact, ...rangeOf(artifact, lines), offset: column - 1, isWanted: lineTest(artifact, filter) };
}

/** The numbers of the wanted lines; with a pattern, of those that match it. */
function matchingLines({ artifact, first, last, isWanted }: Span, pattern?: RegExp): number[] {
  const found: number[] = [];
  for (let line = first; line <= last; line++) {
    if (isWanted?.(line) === false) continue;
    if (!pattern || plainText(artifact.lines[line - 1] ?? '').search(pattern) >= 0) found.push(line);
  }
  return found;
}

function* linesIn(span: Span, maxChars: number): Generator<Quote> {
  for (const line of matchingLines(span)) {
    const text = plainText(span.artifact.lines[line - 1] ?? '');
    let start = line === span.first ? safeCut(text, span.offset) : 0;
    if (start === 0 && text.length < maxChars) yield { line, text };
    else {
      for (let end: number; start < text.length; start = end) {
        end = safeCut(text, start + maxChars);
        yield { line, column: start + 1, text: text.slice(start, end) };
      }
    }
  }
}

function* widened(matches: readonly number[], { first, last }: Span, context: number): Generator<number> {
  let line = first;
  for (const match of matches) {
    for (line = Math.max(line, match - context); line <= Math.min(match + context, last); line++) yield line;
  }
}

function* matchesIn(span: Span, wanted: Iterable<number>, pattern: RegExp): Generator<Quote> {
  for (const line of wanted) {
    const text = plainText(span.artifact.lines[line - 1] ?? '');
    if (isLong(text)) yield* piecesMatching(pattern, text, line, line === span.first ? span.offset : 0);
    else yield { line, text };
  }
}

function filled(quotes: Iterable<Quote>, { last }: Span, maxChars: number, print: typeof afterGap): Excerpt {
  const lines: Quote[] = [];
  let next: Excerpt['next'];
  let chars = 0;
  for (const quote of quotes) {
    chars += print(quote, lines.at(-1)).length + 1;
    if (chars > maxChars && lines.length > 0) {
      next = { lines: `${quote.line}-${last}`, column: quote.column === 1 ? undefined : quote.column };
      break;
    }
    lines.push(quote);
  }
  return { lines, next, text: lines.map((quote, at) => print(quote, lines[at - 1])).join('\n') };
}

function framed(artifact: Artifact, { lines, next, text }: Excerpt, contents: string, flags = ''): Excerpt {
  const { id, partial, masked } = artifact;
  const notes = [labelOf(artifact), contents, partial && `partial: ${partial}`, masked && `secrets masked: ${masked}`];
  const frame = `[spillway ${id}: ${notes.filter(Boolean).join('; ')}]`;
  const more =
    next && `spillway show ${id} --lines ${next.lines}${next.column ? ` --column ${next.column}` : ''}${flags}`;
  return { lines, next, more, text: text ? `${frame}\n${text}` : frame };
}

function filterFlags({ fold, failure, file, path }: ExcerptRequest): string {
  const flags = [
    fold && ' --fold',
    failure && ` --failure=${shellQuoted(failure)}`,
    file && ` --file=${shellQuoted(file)}`,
    path && ` --path=${shellQuoted(path)}`,
  ];
  return flags.filter(Boolean).join('');
}

function afterGap({ line, text }: Quote, previous?: Quote): string {
  return previous && previous.line < line - 1 ? `${gapMarker(previous.line + 1, line - 1)}\n${text}` : text;
}

function rangeExcerpt(span: Span, filter: ExcerptRequest, maxChars: number): Excerpt {
  const { artifact } = span;
  const excerpt = filled(linesIn(span, maxChars), span, maxChars, afterGap);
  const flags = filterFlags(filter);
  const [first, last] = [excerpt.lines[0], excerpt.lines.at(-1)];
  if (!first || !last) return framed(artifact, excerpt, `no text there${flags && ` with${flags}`}`);
  const piece = first.column
    ? `, characters ${first.column}-${first.column + first.text.length - 1} of line ${first.line}`
    : '';
  const contents = `lines ${first.line}-${last.line} of ${artifact.lines.length}${piece}${flags && `, with${flags}`}`;
  return framed(artifact, excerpt, contents, flags);
}

function grepExcerpt(span: Span, grep: string, request: ExcerptRequest, maxChars: number): Excerpt {
  const { ignoreCase = false, context = 0 } = request;
  const pattern = compilePattern(grep, ignoreCase);
  return withinPatternDeadline(() => {
    const matches = matchingLines(span, pattern);
    const quotes = matchesIn(span, widened(matches, span, context), pattern);
    const excerpt = filled(quotes, span, maxChars, (quote) => `${placeOf(quote)}: ${quote.text}`);
    const hint = matches.length > 0 ? '' : ' (JavaScript syntax, as in a|b; -i ignores case)';
    const flags = ` --grep=${shellQuoted(grep)}${ignoreCase ? ' -i' : ''}${context ? ` -C ${context}` : ''}${filterFlags(request)}`;
    const contents = `matches on ${matches.length} of lines ${span.first}-${span.last}${hint}`;
    return framed(span.artifact, excerpt, contents, flags);
  });
}

/** The asked-for part of an artifact, without colour codes, in a size that reaches the model whole. */
export function excerptOf(artifact: Artifact, request: ExcerptRequest = {}): Excerpt {
  const { grep, maxChars = EXCERPT_CHARS } = request;
  const span = spanOf(artifact, request);
  return grep === undefined ? rangeExcerpt(span, request, maxChars) : grepExcerpt(span, grep, request, maxChars);
}

/** The asked-for lines exactly as stored, with no frame and no bound. */
export function rawExcerptOf(artifact: Artifact, request: ExcerptRequest = {}): string {
  const { grep, ignoreCase = false, context = 0 } = request;
  const span = spanOf(artifact, request);
  if (grep === undefined && !span.isWanted) {
    const finalNewline = artifact.finalNewline || span.last < artifact.lines.length;
    const lines = artifact.lines.slice(span.first - 1, span.last);
    return textOf({ ...artifact, lines, finalNewline }).slice(span.offset);
  }
  const pattern = grep === undefined ? undefined : compilePattern(grep, ignoreCase);
  const matches = withinPatternDeadline(() => matchingLines(span, pattern));
  return Array.from(widened(matches, span, context), (line) => `${artifact.lines[line - 1]}\n`).join('');
}
