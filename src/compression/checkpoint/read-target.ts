import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { linesOf } from '../../core/lines.ts';
import { markdownLines } from '../../core/markdown.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { tokenScale } from '../../cost/token-scale.ts';

/** What the host's read tool gives when no range is named. */
const WHOLE_FILE_LINES = 2000;
const MAX_FILE_BYTES = 20_000_000;
/** Where the model is not known, the tokenizer that gives the most tokens is assumed. */
const ASSUMED_MODEL = 'claude-opus-4-7';
const SELECTOR = /^(.+?)(?::(\d+)(?:-(\d+))?|#(.+)|@last (\d+))$/;

type Range = [first: number, last: number];

export interface MeasuredRead {
  path: string;
  lines: Range;
  tokens: number;
}

function headingsOf(lines: readonly string[]): { line: number; rank: number; title: string }[] {
  return markdownLines(lines.join('\n')).flatMap(({ text, inCode }, at) => {
    const [, marks, title = ''] = (inCode ? undefined : /^(#{1,6}) +(.*)/.exec(text)) ?? [];
    return marks ? { line: at + 1, rank: marks.length, title } : [];
  });
}

function sectionRange(lines: readonly string[], wanted: string): Range | undefined {
  const bare = (title: string): string =>
    title
      .normalize()
      .toLowerCase()
      .replace(/^[#\d.)\s]+(?=\D)/, '')
      .trim();
  const headings = headingsOf(lines);
  const start = headings.find(({ title }) => bare(title).startsWith(bare(wanted)));
  const next = start && headings.find(({ line, rank }) => line > start.line && rank <= start.rank);
  return start && [start.line, next ? next.line - 1 : lines.length];
}

function lastEntriesRange(lines: readonly string[], count: number): Range {
  const headings = headingsOf(lines);
  const rank = headings.some((heading) => heading.rank === 2) ? 2 : 3;
  const entries = headings.filter((heading) => heading.rank === rank);
  return [entries.slice(-count)[0]?.line ?? 1, lines.length];
}

/** A range follows its anchor when edits have moved the anchor out of it. */
function relocated(lines: readonly string[], [first, last]: Range, anchor: string | undefined): Range {
  if (!anchor || lines.slice(first - 1, last).some((line) => line.includes(anchor))) return [first, last];
  const found = lines.findIndex((line) => line.includes(anchor)) + 1;
  return found > 0 ? [found, found + last - first] : [first, last];
}

/** The host's read tool numbers each line. */
export function readingTokens(lines: readonly string[], model: string = ASSUMED_MODEL): number {
  return Math.round(estimateTokens(lines.map((line, at) => `${at + 1}\t${line}`).join('\n')) * tokenScale(model));
}

function linesAt(path: string): string[] | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES
      ? linesOf(new TextDecoder().decode(readFileSync(path)))
      : undefined;
  } catch {
    // Whatever keeps us from reading it will keep the agent from it too.
    return undefined;
  }
}

/** Measures `file`, `file:10-40`, `file#Heading` or `file@last 3`. Gives undefined when it is not there. */
export function measureRead(
  { target, anchor }: { target: string; anchor?: string },
  root: string,
  model?: string,
): MeasuredRead | undefined {
  const whole = linesAt(resolve(root, target));
  const [, file = target, first, last = first, heading, entries] = (whole ? undefined : SELECTOR.exec(target)) ?? [];
  const path = resolve(root, file);
  const lines = whole ?? linesAt(path);
  if (!lines) return undefined;
  let range: Range | undefined = [1, WHOLE_FILE_LINES];
  if (first) range = relocated(lines, [Math.max(1, Number(first)), Number(last)], anchor);
  else if (heading) range = sectionRange(lines, heading);
  else if (entries) range = lastEntriesRange(lines, Number(entries));
  if (!range || range[0] > Math.min(range[1], Math.max(1, lines.length))) return undefined;
  const tokens = readingTokens(lines.slice(range[0] - 1, range[1]), model);
  return { path, lines: [range[0], Math.min(range[1], lines.length)], tokens };
}
