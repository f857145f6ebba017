import { dollars, percentOf } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import { type ByCause, CAUSE_NAMES, CAUSES, type Cause } from '../usage/why/causes.ts';
import type { Explanation } from '../usage/why/explain.ts';
import { figuresBehind, html, legend, type Markup } from './html.ts';
import { PLOT_WIDTH, plot, type Scales, ticksTo } from './plot.ts';

const MAX_DATE_LABELS = 9;
const MAX_BAR_WIDTH = 56;

const sumOf = (costs: ByCause): number => total(CAUSES, (cause) => costs[cause]);
const colourOf = (cause: Cause): string => `s${CAUSES.indexOf(cause)}`;

/** A bar for each day of use, stacked by cause. */
export function spendChart(days: Explanation['daily']): Markup {
  const spentOn = (cause: Cause): number => total(days, ({ costs }) => costs[cause]);
  const bill = total(CAUSES, spentOn);
  const causes = CAUSES.filter((cause) => spentOn(cause) > 0);
  const highest = Math.max(...days.map(({ costs }) => sumOf(costs)));
  const middleOf = (day: number): number => (day + 0.5) / days.length;
  const width = Math.min(MAX_BAR_WIDTH, (0.78 * PLOT_WIDTH) / days.length);
  const bars = ({ x, y }: Scales): Markup[] =>
    days.flatMap(({ date, costs }, day) => {
      let top = 0;
      return causes
        .filter((cause) => costs[cause] > 0)
        .map((cause) => {
          top += costs[cause];
          const place = html`x="${x(middleOf(day)) - width / 2}" y="${y(top)}" width="${width}" height="${y(0) - y(costs[cause])}"`;
          return html`<rect class="${colourOf(cause)}" ${place}><title>${date}, ${CAUSE_NAMES[cause]}: ${dollars(costs[cause])}</title></rect>`;
        });
    });
  const axes = {
    description: `Stacked bars of spend by day and cause: ${dollars(bill)} in all, and ${dollars(highest)} on the costliest day. A table follows.`,
    yTicks: ticksTo(highest, 5, 0.01),
    yLabel: (value: number) => dollars(value).replace('.00', ''),
    xLabels: days
      .map(({ date }, day) => ({ share: middleOf(day), text: date }))
      .filter((_, day) => day % Math.ceil(days.length / MAX_DATE_LABELS) === 0),
  };
  const keys = causes.map((cause) => ({
    swatch: html`<svg class="${colourOf(cause)}" width="11" height="11" aria-hidden="true"><rect width="11" height="11" rx="2"/></svg>`,
    label: `${CAUSE_NAMES[cause]} ${percentOf(spentOn(cause), bill)}%`,
  }));
  const rows = days.map(({ date, costs }) => [
    date,
    ...[...causes.map((cause) => costs[cause]), sumOf(costs)].map(dollars),
  ]);
  const head = ['date', ...causes.map((cause) => CAUSE_NAMES[cause]), 'total'];
  return html`${plot(axes, bars)}${legend(keys)}${figuresBehind({ head, rows })}`;
}
