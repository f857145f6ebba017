import { counted, dollars } from '../../core/figures.ts';
import type { HoldoutGroup } from './holdout.ts';
import { LEVER_NAMES, LEVERS, type Lever } from './levers.ts';
import type { BillFigures, SavingsSummary } from './summary.ts';

const HALF_A_CENT = 0.005;

export function money(usd: number): string {
  return Math.abs(usd) < HALF_A_CENT ? 'less than a cent' : dollars(Math.abs(usd));
}

/** One line for each way of saving that made a difference, the largest saving first. */
export function leverLines(usdByLever: Partial<Record<Lever, number>>): string[] {
  return LEVERS.map((lever) => ({ name: LEVER_NAMES[lever], usd: usdByLever[lever] ?? 0 }))
    .filter(({ usd }) => Math.abs(usd) >= HALF_A_CENT)
    .sort((a, b) => b.usd - a.usd)
    .map(({ name, usd }) => (usd > 0 ? `  ${money(usd)} saved by ${name}` : `  ${money(usd)} lost by ${name}`));
}

function billSentence({ saved_usd, saved_pct, sessions, paid_usd }: BillFigures): string {
  const amount = Math.abs(saved_usd) < HALF_A_CENT ? money(saved_usd) : `about ${money(saved_usd)}`;
  const cost = `${counted(sessions, 'session')} cost ${dollars(paid_usd)}`;
  if (saved_usd >= 0)
    return `Saved ${amount}, or ${saved_pct}% of the bill: ${cost}, against ${dollars(paid_usd + saved_usd)} without Spillway.`;
  return `Spillway has cost ${amount} more than it saved: ${cost}, against ${dollars(Math.max(0, paid_usd + saved_usd))} without it.`;
}

const workDone = ({ shortened, fetch_backs }: SavingsSummary): string =>
  `${counted(shortened, 'result')} shortened or swept, ${counted(fetch_backs, 'fetch-back')}`;

function tokenSentence(summary: SavingsSummary): string {
  const tokens = counted(Math.abs(summary.saved_tokens), 'token');
  return summary.saved_tokens >= 0
    ? `Kept about ${tokens} out of the context, net (${workDone(summary)}).`
    : `Added about ${tokens} to the context, net (${workDone(summary)}).`;
}

/** The saving in one sentence: in money once a transcript has been checked, and until then in tokens. */
export function headline(summary: SavingsSummary): string {
  return summary.bill?.paid_usd ? billSentence(summary.bill) : tokenSentence(summary);
}

/** What the headline is made of. */
export function details(summary: SavingsSummary): string[] {
  const { bill } = summary;
  if (!bill?.paid_usd) return [];
  const { other = 0, ...levers } = bill.saved_usd_by_lever;
  const added = other <= -HALF_A_CENT ? [`  ${money(other)} spent on memories, recall and saving checkpoints`] : [];
  return [...leverLines(levers), ...added, ...(summary.shortened > 0 ? [`${workDone(summary)}.`] : [])];
}

function holdoutLine(name: string, group: HoldoutGroup): string {
  const size = `${name}: ${counted(group.sessions, 'session')}`;
  if (group.mean_usd === null) return `${size}, with no transcript to price.`;
  const error = group.mean_usd_error === null ? '' : ` ± ${dollars(group.mean_usd_error)}`;
  const mean = `${dollars(group.mean_usd)}${error} and ${counted(group.mean_requests ?? 0, 'request')}`;
  return `${size}; ${group.priced_sessions} priced, at a mean of ${mean}.`;
}

/** What a reader must know to trust the headline. Usually nothing. */
export function caveats({ bill, holdout, unverified_sessions, skipped_lines }: SavingsSummary): string[] {
  const lines = [
    bill?.dropped && `${counted(bill.dropped, 'replacement')} never reached the model, and earned nothing.`,
    bill?.unpriced_requests &&
      `The cost of ${counted(bill.unpriced_requests, 'request')} to models with no known price is estimated from similar models.`,
    bill?.sessions_without_transcript &&
      `${counted(bill.sessions_without_transcript, 'session')} kept no transcript, so each token saved there counts once, not in every request.`,
    unverified_sessions &&
      `${counted(unverified_sessions, 'session')} not yet checked against transcripts: \`spillway stats --verify\`.`,
    skipped_lines && `Skipped ${counted(skipped_lines, 'damaged ledger line')}.`,
    holdout && holdoutLine('Held out', holdout.held_out),
    holdout && holdoutLine('With Spillway', holdout.treated),
  ];
  return lines.filter((line) => typeof line === 'string');
}

/** The same for a CI job's summary. It holds figures and our own words, and nothing from a session. */
export function asMarkdown(summary: SavingsSummary): string {
  const { bill } = summary;
  const figures = bill && [
    '| Sessions | Cost | Without Spillway | Saved |',
    '|---:|---:|---:|---:|',
    `| ${bill.sessions} | ${dollars(bill.paid_usd)} | ${dollars(bill.paid_usd + bill.saved_usd)} | ${dollars(bill.saved_usd)} (${bill.saved_pct}%) |`,
  ];
  const lines = [...(bill?.paid_usd ? details(summary) : [tokenSentence(summary)]), ...caveats(summary)];
  return [
    figures?.join('\n') ?? 'No cost is known, as no transcript was found.',
    lines.map((line) => `- ${line.trim()}`).join('\n'),
    'Money is at API list prices, and the saving is an estimate.',
  ].join('\n\n');
}
