import { caveats, headline } from '../analytics/savings/describe.ts';
import { total } from '../analytics/savings/figures.ts';
import type { SavingsSummary } from '../analytics/savings/summary.ts';
import type { Grouping } from '../analytics/savings/tally.ts';
import type { Settings } from '../config/schema.ts';
import { table } from './table.ts';

const MAX_GROUP_ROWS = 40;
const COLUMNS = ['events', 'baseline_tokens', 'returned_tokens', 'saved_tokens', 'fetch_backs'] as const;

export function nothingRecorded({ trackSavings }: Settings, isFiltered: boolean): string {
  if (!trackSavings) return 'Nothing is recorded, because trackSavings is off.';
  if (isFiltered) return 'Nothing is recorded for that selection. `spillway stats` shows all there is.';
  return 'Nothing is recorded yet. `spillway replay` shows what your past sessions would have saved.';
}

function groupTable(by: Grouping, groups: NonNullable<SavingsSummary['groups']>): string {
  const shown = by === 'day' ? groups : groups.slice(0, MAX_GROUP_ROWS);
  const rest = groups.slice(shown.length);
  const rows = shown.map((group) => [group.key, ...COLUMNS.map((column) => group[column])]);
  if (rest.length > 0) {
    rows.push([`${rest.length} more in --json`, ...COLUMNS.map((column) => total(rest, (group) => group[column]))]);
  }
  return table([by, 'events', 'baseline', 'returned', 'saved', 'fetch-backs'], rows);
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
