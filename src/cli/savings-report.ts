import { caveats, headline } from '../analytics/savings/describe.ts';
import type { SavingsSummary } from '../analytics/savings/summary.ts';
import type { Grouping } from '../analytics/savings/tally.ts';
import type { Settings } from '../config/schema.ts';
import { table } from './table.ts';

export function nothingRecorded({ trackSavings }: Settings, isFiltered: boolean): string {
  if (!trackSavings) return 'Nothing is recorded, because trackSavings is off.';
  if (isFiltered) return 'Nothing is recorded for that selection. `spillway stats` shows all there is.';
  return 'Nothing is recorded yet. `spillway replay` shows what your past sessions would have saved.';
}

function groupTable(by: Grouping, groups: NonNullable<SavingsSummary['groups']>): string {
  return table(
    [by, 'events', 'baseline', 'returned', 'saved', 'fetch-backs'],
    groups.map((group) => [
      group.key,
      group.events,
      group.baseline_tokens,
      group.returned_tokens,
      group.saved_tokens,
      group.fetch_backs,
    ]),
  );
}

export function savingsText(
  summary: SavingsSummary,
  by: Grouping | undefined,
  backOff: Record<string, number>,
): string {
  const lines = [headline(summary), ...caveats(summary)];
  if (!by || !summary.groups) return lines.join('\n');
  const widened = Object.entries(backOff).map(([rule, factor]) => `${rule} ${factor}×`);
  if (widened.length > 0) lines.push(`Previews widened in this project after fetch-backs: ${widened.join(', ')}.`);
  return [groupTable(by, summary.groups), '', ...lines].join('\n');
}
