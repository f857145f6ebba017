import { Option } from 'clipanion';
import {
  type AdviceReport,
  adviceIntro,
  adviceNotes,
  habitSentence,
  savingSentence,
} from '../../analytics/advice/advice.ts';
import { limitLines } from '../../analytics/budget/describe.ts';
import { lastReading } from '../../analytics/budget/readings.ts';
import { budgetStatus } from '../../analytics/budget/status.ts';
import { leversOn } from '../../analytics/replay/replay.ts';
import { details, headline } from '../../analytics/savings/describe.ts';
import { QUICK_AUDIT_BYTES, summariseSavings } from '../../analytics/savings/summary.ts';
import type { Settings } from '../../config/schema.ts';
import { counted } from '../../core/figures.ts';
import { paragraphs } from '../../core/markdown.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { timeArgument } from '../arguments.ts';
import { ReportCommand, SpillwayCommand, usageOf } from '../command.ts';
import { chosenReaders, hostOption } from '../hosts.ts';
import { adviceFor, findSources, installedHosts, noSessionNote } from '../sources.ts';

function adviceLines(item: AdviceReport['advice'][number], mark: string): string {
  return [`${mark} ${item.title}`, savingSentence(item), `The catch: ${item.gives_up}`, `$ ${item.command}`].join(
    '\n   ',
  );
}

function adviceText(report: AdviceReport): string {
  const { advice, habits, unread_transcripts: unread } = report;
  const notes = [
    ...adviceNotes(report),
    ...(unread > 0 ? [`${counted(unread, 'older transcript')} went unread: add --all.`] : []),
  ];
  return paragraphs(
    adviceIntro(report),
    ...advice.map((item, at) => adviceLines(item, `${at + 1}.`)),
    habits.length > 0 && ['Habits behind costly cache misses:', ...habits.map(habitSentence)].join('\n- '),
    notes.join('\n'),
  );
}

export class AdviseCommand extends ReportCommand {
  static override usage = usageOf('advise', {
    description: 'List the few changes that would have saved you the most',
    details: `
      Replays your own transcripts, or those in DIR, under other settings, and changes nothing. It tries Spillway’s
      modes and pings, and Claude Code’s cache lifetime, prompt suggestions and recaps. It prices plugins, MCP servers,
      skills and agents that three sessions listed and none used, and instruction files over 10,000 characters. It names
      the habits behind cache misses that cost 2% of the bill. What you have already done is left out.

      Each saving is for that change alone, against today’s client, so they do not add up. One under 0.5% of the bill
      or five cents is left out, and under 50 requests there is no advice. It reads the newest 100 MB of transcripts,
      and keeps their counts for the next run. Commands for the host are written for a POSIX shell.
    `,
    examples: [
      ['From your latest sessions', '$0 advise'],
      ['From the last week alone', '$0 advise --since 7d'],
    ],
  });

  folder = Option.String({ name: 'DIR', required: false });
  since = Option.String('--since', { description: 'Only sessions active since an age (7d) or a date.' });
  all = Option.Boolean('--all', false, { description: 'Read every transcript, not only the latest 100 MB.' });
  host = hostOption();

  async execute(): Promise<void> {
    const { context, folder } = this;
    const readers = await chosenReaders(context, this.host);
    const sources = findSources(context, readers, folder);
    const since = this.since === undefined ? undefined : timeArgument('--since', this.since, this.runtime.now());
    const maxBytes = this.all ? Number.POSITIVE_INFINITY : undefined;
    const report = await adviceFor(context, this.runtime, { sources, since, maxBytes });
    this.report(report, () =>
      sources.length > 0
        ? adviceText(report)
        : `There is too little to advise from. ${noSessionNote(context, readers, 'advise', folder)}`,
    );
  }
}

function stateLine(settings: Settings, hosts: readonly string[], readers: readonly TranscriptReader[]): string {
  if (hosts.length === 0) return 'Spillway is not installed in any coding agent. To add it: spillway install';
  if (!settings.enabled)
    return 'Spillway is installed, but turned off. To turn it on: spillway settings set enabled true';
  // What happens to long sessions depends on what each host lets Spillway do.
  const levers = readers
    .filter(({ host }) => hosts.includes(host))
    .flatMap((reader) => leversOn(reader, { levers: ['sweeps', 'summaries'], settings }));
  const done = [levers.includes('sweeps') && 'swept', levers.includes('summaries') && 'summarised early'];
  return `Spillway is installed in ${hosts.join(', ')}. Long sessions are ${done.filter(Boolean).join(' or ') || 'left as they are'}.`;
}

export class StatusCommand extends SpillwayCommand {
  static override usage = usageOf('status', {
    description: 'Show the state, the saving so far and the top advice',
    details: 'This is what `spillway` alone shows in a terminal.',
    examples: [['One screen', '$0 status']],
  });

  async execute(): Promise<void> {
    const { context } = this;
    const runtime = await this.withReader();
    const [readers, installedIn] = await Promise.all([chosenReaders(context, 'all'), installedHosts(context)]);
    const savings = summariseSavings(runtime, { audit: { readers, maxBytes: QUICK_AUDIT_BYTES } });
    const saved = savings.events > 0 ? [headline(savings), ...details(savings)] : ['Nothing has been saved yet.'];
    const limits = lastReading(runtime, 'five_hour') ? limitLines(budgetStatus(runtime), runtime.now()) : [];
    this.print(`${[stateLine(runtime.settings, installedIn, readers), ...limits, ...saved].join('\n')}\n\n`);
    const report = await adviceFor(context, runtime, { sources: findSources(context, readers) });
    const top = report.advice.slice(0, 1).map((item) => adviceLines(item, 'Top advice:'));
    const more = 'All the advice: spillway advise\nEvery command:  spillway --help';
    this.print([adviceIntro(report), ...top, more].join('\n\n'));
  }
}
