import { Option } from 'clipanion';
import type { SavingFigures } from '../../analytics/replay/replay.ts';
import { type ReplayReport, runReplay } from '../../analytics/replay/report.ts';
import { leverLines, money } from '../../analytics/savings/describe.ts';
import { labelOf } from '../../analytics/usage/label.ts';
import type { Settings } from '../../config/schema.ts';
import { counted, dollars, shortFigure, wholeFigure } from '../../core/figures.ts';
import { paragraphs } from '../../core/markdown.ts';
import { CACHE_LIFETIMES_MS } from '../../core/time.ts';
import { choiceArgument } from '../arguments.ts';
import { ReportCommand, usageOf } from '../command.ts';
import { chosenReaders, hostOption } from '../hosts.ts';
import { withProgress } from '../progress.ts';
import { findSources, installedHosts, noSessionNote } from '../sources.ts';
import { table } from '../table.ts';

const MAX_RULE_ROWS = 8;

function savingLines(report: ReplayReport): string[] {
  const { sessions, requests, bill_usd, saved_usd, bill_saved_pct, sessions_with_spillway: withSpillway } = report;
  return [
    saved_usd >= 0
      ? `Spillway would have saved about ${dollars(saved_usd)} net, or ${bill_saved_pct}%, against today’s client.`
      : `Spillway would have cost ${money(saved_usd)} more than it saved, or ${-bill_saved_pct}%, against today’s client.`,
    `That is over ${counted(sessions, 'session')} of ${counted(requests, 'request')}, which would cost ${dollars(bill_usd)} without it.`,
    ...leverLines(report.saved_usd_by_lever),
    withSpillway > 0 &&
      `Spillway already ran in ${wholeFigure(withSpillway)} of them. What it saved there is not counted again: see \`spillway stats\`.`,
  ].filter((line) => line !== false);
}

function comparison(report: ReplayReport): string {
  const { mode, auto, client_setting: alone, harsh, worst_session: worst } = report;
  const row = (name: string, figures: SavingFigures): string[] => [
    name,
    dollars(figures.saved_usd),
    ...[figures.bill_saved_pct, figures.median_session_pct, figures.worst_session_pct].map(
      (pct) => `${pct.toFixed(1)}%`,
    ),
  ];
  const rows = [
    row(mode === 'auto' ? 'Spillway in auto' : 'Spillway', report),
    harsh.saved_usd !== report.saved_usd && row('The same, re-reading doubled', harsh),
    auto && mode !== 'auto' && row('Spillway in auto', auto),
    alone && row(`The client alone, set to ${shortFigure(alone.compacts_at_tokens)}`, alone),
  ].filter((each) => Array.isArray(each));
  return [
    table(['', 'saved', 'pooled', 'median', 'worst'], rows),
    worst &&
      `The worst session ${worst.saved_usd < 0 ? 'loses' : 'saves'} ${money(worst.saved_usd)} of ${dollars(worst.bill_usd)}: ${labelOf(worst.transcript, 400)}`,
  ].join('\n');
}

function workLines(report: ReplayReport): string[] {
  const { shortened, results, fetch_backs, sweeps, summaries, pings } = report;
  const { unpriced_models, cut_by_host, skipped_lines, unreadable_files } = report;
  return [
    `It would have shortened ${wholeFigure(shortened)} of ${counted(results, 'result')}, and the agent would have fetched ${wholeFigure(fetch_backs)} of those back.`,
    sweeps > 0 && `It would have made ${counted(sweeps, 'sweep')}.`,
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
function nextSteps(report: ReplayReport, settings: Settings, missingHosts: readonly string[]): string {
  const { mode, saved_usd, auto, client_setting: alone } = report;
  const commands = [
    ...missingHosts.map((host) => `spillway install ${host}`),
    ...(settings.enabled ? [] : ['spillway settings set enabled true']),
    ...(mode === 'spill' || mode === settings['longSessions.mode']
      ? []
      : [`spillway settings set longSessions.mode ${mode}`]),
  ];
  return [
    saved_usd > 0 && commands.length > 0 && `To get this saving: ${commands.join(' && ')}`,
    auto && auto.saved_usd > saved_usd && 'For auto: spillway settings set longSessions.mode auto',
    alone && alone.saved_usd > 0 && `For the client alone: ${alone.command}`,
    'For the catches, and what else would save: spillway advise',
  ]
    .filter(Boolean)
    .join('\n');
}

export class ReplayCommand extends ReportCommand {
  static override usage = usageOf('replay', {
    description: 'Work out what your past sessions would have saved',
    details: `
      Runs the real pipeline and policies over your transcripts, or those in DIR, with your settings. Every saving is
      against today’s client, with the window and cache lifetime that you have set in it. Forks that share a history
      are one session. It changes nothing, and prints its assumptions.

      In the JSON, \`auto\` and \`client_setting\` are the figures for earlier summaries with Spillway and without, and
      \`harsh\` those for twice the re-reading. \`result_tokens_saved_pct\`, \`fetch_back_pct\` and \`rules\` are of
      previews alone.
    `,
    examples: [
      ['All your sessions', '$0 replay'],
      ['As if paid for with an API key', '$0 replay --cache 5m'],
      ['Try a setting on one project', 'SPILLWAY_LONG_SESSIONS_MODE=auto $0 replay ~/.claude/projects/-home-me-shop'],
    ],
  });

  folder = Option.String({ name: 'DIR', required: false });
  mode = Option.String('--mode', {
    description: 'sweep or auto, in place of longSessions.mode; or spill, for shortening alone.',
  });
  cache = Option.String('--cache', { description: '5m or 1h: price as if the client gave every session that cache.' });
  host = hostOption();

  async execute(): Promise<void> {
    const { context, folder } = this;
    const mode = this.mode === undefined ? undefined : choiceArgument('--mode', this.mode, ['spill', 'sweep', 'auto']);
    const pricedMs =
      this.cache === undefined ? undefined : CACHE_LIFETIMES_MS[choiceArgument('--cache', this.cache, ['5m', '1h'])];
    const readers = await chosenReaders(context, this.host);
    const sources = findSources(context, readers, folder);
    const report = await withProgress(context.stderr, 'Replaying', (onProgress) =>
      runReplay(this.runtime, { sources, onProgress }, { mode, pricedMs }),
    );
    const installed = await installedHosts(context);
    const hosts = [...new Set(sources.map(({ reader }) => reader))];
    const missingHosts = hosts.map(({ host }) => host).filter((host) => !installed.includes(host));
    this.report(report, () => {
      if (report.requests === 0) return noSessionNote(context, readers, 'replay', folder);
      return paragraphs(
        [...savingLines(report), ...hosts.flatMap(({ caveat }) => caveat ?? [])].join('\n'),
        comparison(report),
        nextSteps(report, this.runtime.settings, missingHosts),
        workLines(report).join('\n'),
        report.shortened > 0 && ruleTable(report),
        ['Assumptions:', ...report.assumptions].join('\n- '),
      );
    });
  }
}
