import { counted, duration, shortFigure } from '../../core/figures.ts';
import { HOUR_MS, MINUTE_MS } from '../../core/time.ts';
import { type Rereading, SUMMARY_OUTPUT_TOKENS, SUMMARY_REREADING, SWEEP_REREADING } from '../../cost/costs.ts';
import type { ClientSetup } from '../../sessions/reader.ts';
import { leversOn, type Replay } from './replay.ts';
import type { Scenario } from './run.ts';

const readAgain = ({ tokens, requests }: Rereading): string =>
  `${counted(tokens, 'token')} read again in ${counted(requests, 'extra request')}`;

function describeClient(title: string, client: ClientSetup, lifetimeMs: number | undefined): string[] {
  const { compactsAt, isWindowChosen, idleSummary: idle } = client;
  const when = Number.isFinite(compactsAt) ? `summarises at ${shortFigure(compactsAt)} tokens` : 'never summarises';
  const whenIdle =
    idle &&
    `, and on the 1-hour cache after ${duration(idle.afterMs / MINUTE_MS)} idle from ${shortFigure(idle.fromTokens)}`;
  const cache = lifetimeMs && `Every session starts on the ${lifetimeMs >= HOUR_MS ? '1-hour' : '5-minute'} cache.`;
  return [
    `Today’s ${title} ${when}${isWindowChosen ? ', as you have set it' : ''}${whenIdle ?? ''}. ${cache || 'Each session keeps the cache lifetime that it had.'}`,
    `A summary costs one read of the context, ${counted(SUMMARY_OUTPUT_TOKENS, 'output token')}, and ${readAgain(SUMMARY_REREADING)}.`,
  ];
}

export function describeAssumptions(
  { clients, prices, brief }: Replay,
  scenario: Scenario,
  pricedMs?: number,
): string[] {
  const sweeps = [...clients.keys()].some((reader) => leversOn(reader, scenario).includes('sweeps'));
  return [
    `The agent does just what it did, apart from reading again. Tokens are estimates, at each model’s API prices of ${prices.date}.`,
    ...[...clients].flatMap(([{ title }, own]) =>
      own ? describeClient(title, own, pricedMs ?? own.cacheLifetimeMs) : [],
    ),
    ...(sweeps ? [`A sweep costs writing the context again, and ${readAgain(SWEEP_REREADING)}.`] : []),
    ...(brief.size > 0 && scenario.levers.includes('brief_listings')
      ? ['Skills and agents are listed as Spillway would list them today: briefly, if two weeks old and never used.']
      : []),
    'A shortened result is fetched back whole when any later call uses a file name, identifier or line that only it held.',
    'Not replayed: RTK, the cap, recall and memories.',
  ];
}
