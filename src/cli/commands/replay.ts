import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import type { ReplayReport } from '../../analytics/replay/report.ts';
import { transcriptsIn } from '../../analytics/replay/transcripts-in.ts';
import { counted, dollars } from '../../core/figures.ts';
import { reader } from '../../hosts/claude-code/transcript.ts';
import { transcriptFiles, transcriptFolders } from '../../hosts/claude-code/transcript-files.ts';
import { choiceArgument } from '../arguments.ts';
import { GROUPS, ReportCommand } from '../command.ts';
import { withProgress } from '../progress.ts';
import { table } from '../table.ts';

const MAX_RULE_ROWS = 8;
const SCENARIO_NAMES: [keyof NonNullable<ReplayReport['levers']>, string][] = [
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
    unpriced_models.length > 0 && `Estimated from the prices of similar models: ${unpriced_models.join(', ')}.`,
    cut_by_host > 0 && `${counted(cut_by_host, 'result')} that the host had saved to a file could not be replayed.`,
    skipped_lines + unreadable_files > 0 &&
      `Skipped ${counted(skipped_lines, 'damaged line')} and ${counted(unreadable_files, 'unreadable file')}.`,
  ].filter((gap) => gap !== false);
}

function replayText(report: ReplayReport, assumptions: readonly string[]): string {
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

export class ReplayCommand extends ReportCommand {
  static override paths = [['replay']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Work out what your past sessions would have saved',
    details:
      'Runs the real pipeline over Claude Code’s transcripts, or those in DIR, with your settings. Stores nothing.',
    examples: [
      ['All your sessions', '$0 replay'],
      ['With sweeps and earlier summaries', '$0 replay --mode auto'],
      ['Try a setting on one project', 'SPILLWAY_MAX_INLINE_CHARS=6000 $0 replay ~/.claude/projects/-home-me-shop'],
    ],
  });

  folder = Option.String({ name: 'DIR', required: false });
  mode = Option.String('--mode', {
    description: 'spill (the default), or auto to add the long-session policy.',
  });

  async execute(): Promise<void> {
    const mode = this.mode === undefined ? undefined : choiceArgument('--mode', this.mode, ['spill', 'sweep', 'auto']);
    const runtime = this.openRuntime();
    const named = this.folder === undefined ? undefined : resolve(runtime.cwd, this.folder);
    const paths = named ? transcriptsIn(named) : transcriptFiles(runtime.env);
    const { runReplay } = await import('../../analytics/replay/run.ts');
    const report = await withProgress(this.context.stderr, 'Replaying', (onProgress) =>
      runReplay(runtime, { reader, paths, onProgress }, mode),
    );
    this.report(report, () => {
      if (report.requests > 0) return replayText(report, report.assumptions);
      const searched = named ?? transcriptFolders(runtime.env).join(' or ');
      return `No Claude Code session was found in ${searched}. Name the folder that holds them: spillway replay DIR`;
    });
  }
}
