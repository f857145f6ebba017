import { counted, dollars, shortFigure, wholeFigure } from '../../core/figures.ts';
import { groupedBy } from '../../core/lists.ts';
import { contextTokens } from '../../core/usage.ts';
import type { Prices } from '../../cost/prices.ts';
import { pathLabel, sessionLabel } from '../usage/label.ts';
import type { Request } from '../usage/request.ts';
import { totalsOf } from '../usage/totals.ts';
import { figuresBehind, html, legend, type Markup } from './html.ts';
import { PLOT_WIDTH, plot, type Scales, ticksTo } from './plot.ts';

/** Each line has a dash of its own as well as a colour. */
const LINES = [
  ['s0', 'none'],
  ['s5', '8 3'],
  ['s2', '2 3'],
  ['s3', '12 3 2 3'],
  ['s4', '5 5'],
].map(([colour, dash]) => html`class="${colour}" stroke-dasharray="${dash}"`);

interface Session {
  name: string;
  cost: number;
  /** Of each request of the main agent. */
  sizes: number[];
  peak: number;
}

function costliestSessions(requests: readonly Request[], prices: Prices): Session[] {
  const sessions = [...groupedBy(requests, ({ session }) => session)].map(([id, all]) => {
    const sizes = all.filter(({ sidechain }) => !sidechain).map(contextTokens);
    const name = `${pathLabel(all[0]?.project ?? '', 24)} ${sessionLabel(id)}`;
    return { name, cost: totalsOf(all, prices).totalCost, sizes, peak: sizes.reduce((a, b) => Math.max(a, b), 0) };
  });
  return sessions
    .filter(({ peak }) => peak > 0)
    .sort((a, b) => b.cost - a.cost || b.peak - a.peak)
    .slice(0, LINES.length);
}

/** A line for each of the costliest sessions: the size of its context, request by request. */
export function contextChart(requests: readonly Request[], prices: Prices): Markup | false {
  const sessions = costliestSessions(requests, prices);
  if (sessions.length === 0) return false;
  const xTicks = ticksTo(Math.max(...sessions.map(({ sizes }) => sizes.length)), 10, 1);
  const span = xTicks.at(-1) ?? 1;
  const stride = Math.ceil(span / PLOT_WIDTH);
  const peak = Math.max(...sessions.map((session) => session.peak));
  const lines = ({ x, y }: Scales): Markup[] =>
    sessions.map(({ name, sizes }, at) => {
      const points = [0, ...sizes].map((size, count) => count % stride === 0 && html`${x(count / span)},${y(size)} `);
      return html`<polyline ${LINES[at]} points="${points}"><title>${name}</title></polyline>`;
    });
  const axes = {
    description: `Lines of context size by request for ${counted(sessions.length, 'session')}, up to ${wholeFigure(peak)} tokens. A table follows.`,
    yTicks: ticksTo(peak, 5, 1),
    yLabel: shortFigure,
    xLabels: xTicks.map((tick) => ({ share: tick / span, text: wholeFigure(tick) })),
  };
  const keys = sessions.map(({ name, cost }, at) => ({
    swatch: html`<svg width="26" height="10" aria-hidden="true"><polyline ${LINES[at]} points="0,5 26,5"/></svg>`,
    label: `${name} (${dollars(cost)})`,
  }));
  const rows = sessions.map((session) => [
    session.name,
    ...[session.sizes.length, session.sizes[0] ?? 0, session.peak, session.sizes.at(-1) ?? 0].map(wholeFigure),
    dollars(session.cost),
  ]);
  const head = ['session', 'requests', 'first context', 'largest', 'last', 'cost'];
  return html`${plot(axes, lines)}${legend(keys)}${figuresBehind({ head, rows })}`;
}
