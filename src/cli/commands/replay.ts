import { Command, Option } from 'clipanion';
import type { ReplayReport, SavingFigures } from '../../analytics/replay/report.ts';
import { runReplay } from '../../analytics/replay/run.ts';
import { leverLines, money } from '../../analytics/savings/describe.ts';
import { labelOf } from '../../analytics/usage/label.ts';
import type { Settings } from '../../config/schema.ts';
import { counted, dollars, shortFigure, wholeFigure } from '../../core/figures.ts';
import { choiceArgument } from '../arguments.ts';
import { GROUPS, ReportCommand } from '../command.ts';
import { chosenReaders, hostOption } from '../hosts.ts';
import { withProgress } from '../progress.ts';
import { findSources, installedHosts, noSessionNote } from '../sources.ts';
import { table } from '../table.ts';

const MAX_RULE_ROWS = 8;

const change = (savedPct: number): string =>
  savedPct === 0 ? 'the same' : `${Math.abs(savedPct)}% ${savedPct > 0 ? 'less' : 'more'}`;

function spread({ median_session_pct, worst_session_pct }: SavingFigures): string {
  return `the median session would have cost ${change(median_session_pct)}, and the one that did worst ${change(worst_session_pct)}`;
}

function savingLines(report: ReplayReport): string[] {
  const { sessions, requests, bill_usd, saved_usd, bill_saved_pct, harsh, todays_client: today } = report;
  const amount = `about ${dollars(Math.abs(saved_usd))}`;
  return [
    `Replayed ${counted(sessions, 'session')}: ${counted(requests, 'request')} that cost ${dollars(bill_usd)}.`,
    saved_usd >= 0
      ? `Spillway would have saved ${amount} net, or ${bill_saved_pct}% of that bill.`
      : `Spillway would have cost ${money(saved_usd)} more than it saved, adding ${-bill_saved_pct}% to that bill.`,
    ...leverLines(report.saved_usd_by_lever),
    sessions > 1 && `Taken one by one, ${spread(report)}.`,
    harsh.saved_usd !== saved_usd &&
      `In the harsh case, where the agent reads far more again, the bill would have been ${change(harsh.bill_saved_pct)}; ${spread(harsh)}.`,
    today !== undefined &&
      today.saved_usd !== saved_usd &&
      `Today’s client summarises by itself at ${shortFigure(today.compacts_at_tokens)} tokens, and sweeps put that off. With it the bill would have been ${dollars(today.bill_usd)}, and with Spillway too ${change(today.bill_saved_pct)}; ${spread(today)}.`,
  ].filter((line) => line !== false);
}

function workLines(report: ReplayReport): string[] {
  const { shortened, results, fetch_backs, sweeps, swept_items, summaries, pings } = report;
  const { unpriced_models, cut_by_host, skipped_lines, unreadable_files } = report;
  return [
    `It would have shortened ${wholeFigure(shortened)} of ${counted(results, 'result')}, and the agent would have fetched ${wholeFigure(fetch_backs)} of those back.`,
    sweeps > 0 &&
      `${counted(sweeps, 'sweep')} would have moved ${counted(swept_items, 'item')}, and the agent would have fetched ${report.swept_fetch_back_pct}% of those back.`,
    summaries > 0 && `It would have started ${counted(summaries, 'summary', 'summaries')}.`,
    pings > 0 && `It would have sent ${counted(pings, 'ping')} to keep the cache warm.`,
    unpriced_models.length > 0 &&
      `Prices are estimated from similar models for ${labelOf(unpriced_models.join(', '), 200)}.`,
    cut_by_host > 0 && `${counted(cut_by_host, 'result')} that the host had saved to a file could not be replayed.`,
    skipped_lines + unreadable_files > 0 &&
      `Skipped ${counted(skipped_lines, 'damaged line')} and ${counted(unreadable_files, 'unreadable file')}.`,
  ].filter((line) => line !== false);
}

function ruleTable({ rules }: ReplayReport): string {
  const rows = rules
    .slice(0, MAX_RULE_ROWS)
    .map((rule) => [rule.rule, rule.shortened, rule.fetch_backs, rule.saved_tokens]);
  const rest = rules.length > rows.length ? `\n${counted(rules.length - rows.length, 'more rule')} in --json.` : '';
  return table(['rule', 'shortened', 'fetched back', 'tokens saved'], rows) + rest;
}

/** What stands between the user and the saving that was just shown. */
function nextSteps({ mode, saved_usd }: ReplayReport, settings: Settings, missingHosts: readonly string[]): string {
  const commands = [
    ...missingHosts.map((host) => `spillway install ${host}`),
    ...(settings.enabled ? [] : ['spillway settings set enabled true']),
    ...(mode === 'spill' || mode === settings['longSessions.mode']
      ? []
      : [`spillway settings set longSessions.mode ${mode}`]),
  ];
  const toGetIt = saved_usd > 0 && commands.length > 0 ? [`To get this saving: ${commands.join(' && ')}`] : [];
  return [...toGetIt, 'To see what else would save: spillway advise'].join('\n');
}

export class ReplayCommand extends ReportCommand {
  static override paths = [['replay']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Work out what your past sessions would have saved',
    details: `
      Runs the real pipeline and policies over your transcripts, or those in DIR, with your settings. It stores
      nothing, and prints its assumptions. Rewriting, recall, memories and output that the host saved to a file are
      not replayed.

      In the JSON, \`harsh\` is the result if the agent reads far more again, and \`todays_client\` the result against
      a client that summarises by itself at 367,000 tokens. \`result_tokens_saved_pct\`, \`fetch_back_pct\` and
      \`rules\` are of previews alone.
    `,
    examples: [
      ['All your sessions', '$0 replay'],
      ['With earlier summaries too', '$0 replay --mode auto'],
      ['Try a setting on one project', 'SPILLWAY_MAX_INLINE_CHARS=6000 $0 replay ~/.claude/projects/-home-me-shop'],
    ],
  });

  folder = Option.String({ name: 'DIR', required: false });
  mode = Option.String('--mode', {
    description: 'sweep or auto, in place of longSessions.mode; or spill, for shortening alone.',
  });
  host = hostOption();

  async execute(): Promise<void> {
    const { context, folder } = this;
    const mode = this.mode === undefined ? undefined : choiceArgument('--mode', this.mode, ['spill', 'sweep', 'auto']);
    const runtime = this.openRuntime();
    const readers = await chosenReaders(context, this.host);
    const sources = findSources(context, readers, folder);
    const report = await withProgress(context.stderr, 'Replaying', (onProgress) =>
      runReplay(runtime, { sources, onProgress }, mode),
    );
    const installed = await installedHosts(context);
    const hosts = [...new Set(sources.map(({ reader }) => reader))];
    const missingHosts = hosts.map(({ host }) => host).filter((host) => !installed.includes(host));
    this.report(report, () => {
      if (report.requests === 0) return noSessionNote(context, readers, 'replay', folder);
      return [
        [...savingLines(report), ...hosts.flatMap(({ caveat }) => caveat ?? [])].join('\n'),
        nextSteps(report, runtime.settings, missingHosts),
        workLines(report).join('\n'),
        report.shortened > 0 && ruleTable(report),
        ['Assumptions:', ...report.assumptions].join('\n- '),
      ]
        .filter(Boolean)
        .join('\n\n');
    });
  }
}
