import { html, type Markup } from './html.ts';

const WIDTH = 960;
const HEIGHT = 230;
const MARGIN = { left: 52, right: 36, top: 10, bottom: 26 };

export const PLOT_WIDTH = WIDTH - MARGIN.left - MARGIN.right;

/** Round values from 0 to `max` or just past it, about `count` steps apart. */
export function ticksTo(max: number, count: number, minStep: number): number[] {
  const rough = Math.max(max / count, minStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(max / step)) + 1 }, (_, at) => at * step);
}

/** Places on the page: `x` takes a share of the width, and `y` a value. */
export interface Scales {
  x: (share: number) => number;
  y: (value: number) => number;
}

interface Axes {
  /** Read out in place of the picture. */
  description: string;
  yTicks: number[];
  yLabel: (value: number) => string;
  xLabels: { share: number; text: string }[];
}

export function plot({ description, yTicks, yLabel, xLabels }: Axes, marks: (scales: Scales) => Markup[]): Markup {
  const floor = HEIGHT - MARGIN.bottom;
  const x: Scales['x'] = (share) => MARGIN.left + share * PLOT_WIDTH;
  const y: Scales['y'] = (value) => floor - (value / (yTicks.at(-1) ?? 1)) * (floor - MARGIN.top);
  const gridLine = (value: number): Markup => html`<line x1="${x(0)}" x2="${x(1)}" y1="${y(value)}" y2="${y(value)}"/>
<text x="${x(0) - 8}" y="${y(value) + 4}" text-anchor="end">${yLabel(value)}</text>`;
  return html`<div class="wide"><svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${description}">
${yTicks.map(gridLine)}
${xLabels.map(({ share, text }) => html`<text x="${x(share)}" y="${HEIGHT - 6}" text-anchor="middle">${text}</text>`)}
${marks({ x, y })}</svg></div>`;
}
