import type { Runtime } from '../config/runtime.ts';
import { linesOf } from '../core/lines.ts';
import type { ReduceRequest, Reduction } from '../core/reduction.ts';

const MAX_LINE_CHARS = 300;
const ERROR = /\b(?:error|fail(?:ed|ure)?|panic|exception)\b/i;

/** Shortens an output to its end, its errors and its start. Gives undefined when it should stay whole. */
export function reduceWithRules(request: ReduceRequest, runtime: Runtime): Reduction | undefined {
  const lines = linesOf(request.text).map((line) =>
    line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)}[… +${line.length - MAX_LINE_CHARS} chars]` : line,
  );
  const maxLines = request.maxLines ?? Number.POSITIVE_INFINITY;
  if (request.depth === 'tidy' || (request.depth === 'denoise' && lines.length <= maxLines)) return undefined;
  const all = [...lines.keys()];
  const errors = all.filter((at) => ERROR.test(lines[at] ?? ''));
  const kept = new Set<number>();
  let room = Math.min(request.maxChars, 4000);
  for (const at of [
    ...all.slice(-8).reverse(),
    ...errors.flatMap((error) => [error, error + 1]),
    ...all.slice(0, 20),
  ]) {
    const cost = (lines[at]?.length ?? room) + 20;
    if (cost > room || kept.has(at) || kept.size >= maxLines) continue;
    kept.add(at);
    room -= cost;
  }
  const shown = [...kept].sort((a, b) => a - b);
  const body = shown.flatMap((at, rank) => {
    const next = (shown[rank - 1] ?? -1) + 1;
    return at > next ? [`[${next + 1}-${at}]`, lines[at]] : [lines[at]];
  });
  const keyLines = [...errors, ...all.slice(-2)]
    .slice(0, runtime.settings.summaryLineBudget)
    .map((at) => lines[at] ?? '');
  return { body: body.join('\n'), shownLines: shown.length, totalLines: lines.length, rule: 'general', keyLines };
}
