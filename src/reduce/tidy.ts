import type { Line } from './line.ts';
import type { Plan } from './plan.ts';

const MIN_REPEATED_LINES = 4;

function repeatsIn(lines: readonly Line[]): Line[] {
  const seen = new Set<string>();
  const runs: Line[][] = [[]];
  for (const line of lines) {
    if (seen.has(line.prefix + line.text)) runs.at(-1)?.push(line);
    else if (runs.at(-1)?.length) runs.push([]);
    seen.add(line.prefix + line.text);
  }
  return runs.filter((run) => run.length >= MIN_REPEATED_LINES).flat();
}

/** The runs of lines that only repeat earlier ones. In source text, diffs and data a repeat has meaning, and stays. */
export function repeatedLines(plans: readonly Plan[]): Line[] {
  return plans.flatMap((plan) => (plan.noise ? repeatsIn(plan.lines) : []));
}
