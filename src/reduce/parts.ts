import { groupedBy } from '../core/lists.ts';
import type { Step } from '../core/reduction.ts';
import type { Line } from './line.ts';

export type Program = Exclude<Step, { prints: 'label' }>;

/** A stretch of the output, with the pipelines that printed it. */
export interface Part {
  lines: readonly Line[];
  programs: Program[];
}

const MAX_LABEL_CHARS = 300;

function isLabel(text: string, pieces: readonly string[]): boolean {
  const line = text.length > MAX_LABEL_CHARS ? '' : text.trim();
  if (pieces.length === 1) return line === pieces[0];
  let at = 0;
  for (const [index, piece] of pieces.entries()) {
    const found = line.indexOf(piece, at);
    if (found < 0 || (index === 0 && found > 0)) return false;
    at = found + piece.length;
  }
  return line.endsWith(pieces.at(-1) ?? '');
}

function fixedLabels(steps: readonly Step[]): string[][] {
  return steps.flatMap((step) => (step.prints === 'label' && step.pieces.join('') !== '' ? [step.pieces] : []));
}

/** Tells the lines that the command itself printed with `echo`. */
export function labelTest(steps: readonly Step[]): (line: Line) => boolean {
  const labels = fixedLabels(steps);
  return ({ text }) => labels.some((pieces) => isLabel(text, pieces));
}

/**
 * Cuts an output where the command echoed a label. A label that occurs more or less often than it was written, as in
 * a loop or when a file holds the same line, cannot say where a part ends, and cuts nothing.
 */
export function partsOf(lines: readonly Line[], steps: readonly Step[]): Part[] {
  const places = new Map<string, number[]>();
  for (const [key, written] of groupedBy(fixedLabels(steps), (pieces) => pieces.join('\n'))) {
    const found = lines.flatMap(({ text }, at) => (isLabel(text, written[0] ?? []) ? at : []));
    if (found.length === written.length) places.set(key, found);
  }
  const parts: Part[] = [];
  let programs: Program[] = [];
  let start = 0;
  for (const step of steps) {
    if (step.prints !== 'label') {
      programs.push(step);
      continue;
    }
    const cut = places.get(step.pieces.join('\n'))?.shift();
    if (cut === undefined || cut < start || programs.length === 0) continue;
    parts.push({ lines: lines.slice(start, cut), programs });
    programs = [];
    start = cut;
  }
  return [...parts, { lines: lines.slice(start), programs }].filter((part) => part.lines.length > 0);
}
