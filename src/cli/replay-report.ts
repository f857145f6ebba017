import type { Scenario } from '../analytics/replay/replay.ts';
import type { ReplayReport } from '../analytics/replay/report.ts';
import { counted, dollars } from '../analytics/savings/figures.ts';
import { table } from './table.ts';

const MAX_RULE_ROWS = 8;
const SCENARIO_NAMES: [Scenario, string][] = [
  ['spill', 'shortening alone'],
  ['sweep', 'with sweeps'],
  ['summary', 'with summaries'],
  ['all', 'with both'],
  ['pessimistic', 'with both, pessimistic'],
];

function leverTable(levers: NonNullable<ReplayReport['levers']>): string {
  const rows = SCENARIO_NAMES.map(([scenario, name]) => {
    const { bill_saved_pct, worst_session_pct, sweeps, swept_fetch_back_pct, summaries } = levers[scenario];
    const percents = [bill_saved_pct, worst_session_pct, swept_fetch_back_pct].map((pct) => `${pct.toFixed(1)}%`);
    return [name, ...percents, sweeps, summaries];
  });
  return table(['levers', 'of the bill', 'worst session', 'swept and fetched back', 'sweeps', 'summaries'], rows);
}

function ruleTable({ rules }: ReplayReport): string {
  const rows = rules
    .slice(0, MAX_RULE_ROWS)
    .map((rule) => [rule.rule, rule.shortened, rule.fetch_backs, rule.saved_tokens]);
  const rest = rules.length > rows.length ? `\n${counted(rules.length - rows.length, 'more rule')} in --json.` : '';
  return table(['rule', 'shortened', 'fetched back', 'tokens saved'], rows) + rest;
}

function gapsOf({ unpriced_models, cut_by_host, skipped_lines, unreadable_files }: ReplayReport): string[] {
  return [
    unpriced_models.length > 0 && `Left out of the bill, for want of a price: ${unpriced_models.join(', ')}.`,
    cut_by_host > 0 && `${counted(cut_by_host, 'result')} that the host had saved to a file could not be replayed.`,
    skipped_lines + unreadable_files > 0 &&
      `Skipped ${counted(skipped_lines, 'damaged line')} and ${counted(unreadable_files, 'unreadable file')}.`,
  ].filter((gap) => gap !== false);
}

export function replayText(report: ReplayReport, assumptions: readonly string[]): string {
  const { sessions, requests, bill_usd, saved_usd, bill_saved_pct, results, shortened, levers } = report;
  const figures = [
    `Replayed ${counted(sessions, 'session')}: ${counted(requests, 'request')} that cost ${dollars(bill_usd)}.`,
    `Spillway would have saved about ${dollars(saved_usd)} net, or ${bill_saved_pct}% of that bill.`,
    `It would have shortened ${shortened.toLocaleString('en-US')} of ${counted(results, 'result')}, and saved ${report.result_tokens_saved_pct}% of all result tokens.`,
    `${report.fetch_back_pct}% of the shortened results would have been fetched back, which is charged in both figures.`,
    `If any later call counted as a fetch-back, it would be ${report.any_later_call.fetch_back_pct}%, and shortening would save ${report.any_later_call.bill_saved_pct}% of the bill.`,
    ...gapsOf(report),
  ];
  return [
    figures.join('\n'),
    shortened > 0 && ruleTable(report),
    levers ? leverTable(levers) : 'Long sessions can save more: spillway replay --mode auto',
    ['Assumptions:', ...assumptions].join('\n- '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
