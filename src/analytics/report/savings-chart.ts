import { wholeFigure } from '../../core/figures.ts';
import type { SavingsSummary } from '../savings/summary.ts';
import { labelOf } from '../usage/label.ts';
import { dataTable, html, type Markup } from './html.ts';

const BAR_WIDTH = 400;

/** A table with a bar for each rule. A loss runs to the left. */
export function savingsChart(groups: NonNullable<SavingsSummary['groups']>): Markup {
  const savings = groups.map((group) => group.saved_tokens);
  const [least, most] = [Math.min(0, ...savings), Math.max(0, ...savings)];
  const x = (tokens: number): number => ((tokens - least) / Math.max(1, most - least)) * BAR_WIDTH;
  const bar = (saved: number): Markup =>
    html`<svg class="${saved < 0 ? 's5' : 's2'}" viewBox="0 0 ${BAR_WIDTH} 1" preserveAspectRatio="none" aria-hidden="true">
<rect x="${x(Math.min(0, saved))}" width="${Math.abs(x(saved) - x(0))}" height="1"/></svg>`;
  const rows = groups.map(({ key, shortened, fetch_backs, saved_tokens }) => [
    key === '(none)' ? 'Tools, listings, notes and recall' : labelOf(key, 60),
    ...[shortened, fetch_backs, saved_tokens].map(wholeFigure),
    bar(saved_tokens),
  ]);
  return dataTable({ head: ['rule', 'shortened', 'fetched back', 'net tokens', 'loss or saving'], rows });
}
