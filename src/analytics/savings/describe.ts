import { counted, dollars } from '../../core/figures.ts';
import type { HoldoutGroup } from './holdout.ts';
import type { BillFigures, SavingsSummary } from './summary.ts';

function billClause({ saved_usd, saved_pct, sessions, paid_usd }: BillFigures): string {
  if (paid_usd === 0) return '';
  return `; about ${dollars(saved_usd)}, or ${saved_pct}% of the bill of ${counted(sessions, 'session')}`;
}

/** The saving in one line. */
export function headline(summary: SavingsSummary): string {
  const { saved_tokens, baseline_tokens, shortened, fetch_backs, bill } = summary;
  const [saved, baseline] = [saved_tokens, baseline_tokens].map((tokens) => tokens.toLocaleString('en-US'));
  const counts = `${counted(shortened, 'result')} shortened, ${counted(fetch_backs, 'fetch-back')}`;
  return `Saved ${saved} of ${baseline} tokens, net and estimated (${counts})${bill ? billClause(bill) : ''}.`;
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
      `The bill leaves out ${counted(bill.unpriced_requests, 'request')} to models with no known price.`,
    unverified_sessions &&
      `${counted(unverified_sessions, 'session')} not yet checked against transcripts: \`spillway stats --verify\`.`,
    skipped_lines && `Skipped ${counted(skipped_lines, 'damaged ledger line')}.`,
    holdout && holdoutLine('Held out', holdout.held_out),
    holdout && holdoutLine('With Spillway', holdout.treated),
  ];
  return lines.filter((line) => typeof line === 'string');
}
