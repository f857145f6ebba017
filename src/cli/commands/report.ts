import { join } from 'node:path';
import { Option } from 'clipanion';
import { caveats } from '../../analytics/savings/describe.ts';
import { summariseSavings } from '../../analytics/savings/summary.ts';
import { usageByPerson } from '../../analytics/team/people.ts';
import { skippedNotes, unpricedNotes } from '../../analytics/usage/notes.ts';
import { totalsOf } from '../../analytics/usage/totals.ts';
import { writeAtomically } from '../../store/files.ts';
import { usageOf } from '../command.ts';
import { chosenReaders } from '../hosts.ts';
import { adviceFor, findSources } from '../sources.ts';
import { UsageCommand } from '../usage-command.ts';

const LIST_ROWS = 8;
const LABEL_CHARS = 110;

export class HtmlReportCommand extends UsageCommand {
  static override usage = usageOf('report', {
    description: 'Write a page of advice and charts: spend, context growth and savings',
    details: `
      The page is report.html in Spillway’s home, unless you give --out. It has no script and loads nothing. It shows
      commands and paths from your transcripts, with secrets masked.
    `,
    examples: [['The last month, to a file here', '$0 report --since 30d --out report.html']],
  });

  out = Option.String('-o,--out', { description: 'The file to write (report.html in Spillway’s home).' });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const { runtime, requests, prices, history, since } = usage;
    const path = this.outputPath(this.out ?? join(runtime.home, 'report.html'), 'report.html');
    const explanation = await this.explainUsage(usage, LIST_ROWS, LABEL_CHARS);
    const audit = { readers: await chosenReaders(this.context, 'all'), maxBytes: Number.POSITIVE_INFINITY };
    const savings = summariseSavings(runtime, { since, by: 'rule', audit });
    const advice = await adviceFor(this.context, runtime, { sources: findSources(this.context, usage.readers), since });
    const people = this.include.length > 0 ? usageByPerson(usage) : undefined;
    const notes = [
      people && 'Exports add to spend, tokens and the table of people. The rest comes from this computer alone.',
      requests.length === 0 && this.noUsage(usage),
      ...unpricedNotes(totalsOf(requests, prices), runtime.home),
      ...skippedNotes(history),
      ...caveats(savings),
      this.project !== undefined && 'Savings and advice are those of every project; --project applies only to spend.',
      this.until !== undefined && 'Savings and advice run up to now; the end of the period applies only to spend.',
    ].filter((note) => typeof note === 'string');
    const hosts = usage.readers
      .filter(({ host }) => requests.some((request) => request.host === host))
      .map(({ title }) => title);
    const { reportPage } = await import('../../analytics/report/page.ts');
    writeAtomically(path, reportPage({ hosts, requests, prices, explanation, savings, advice, people, notes }));
    this.report({ path, notes }, () => [...notes, `Wrote ${path}`].join('\n'));
  }
}
