import { Option } from 'clipanion';
import { QUICK_AUDIT, summariseSavings } from '../analytics/savings/summary.ts';
import type { Grouping } from '../analytics/savings/tally.ts';
import { ruleWidenings } from '../store/back-off.ts';
import { timeArgument } from './arguments.ts';
import { ReportCommand } from './command.ts';
import { withProgress } from './progress.ts';
import { nothingRecorded, savingsText } from './savings-report.ts';

/** A command that sums the ledger. */
export abstract class SavingsCommand extends ReportCommand {
  session = Option.String('--session', { description: 'Only this session.' });
  verify = Option.Boolean('--verify', false, { description: 'Check every transcript now, however long it takes.' });

  protected async reportSavings(sinceText: string | undefined, by: Grouping | undefined): Promise<void> {
    const runtime = this.openRuntime();
    const { session } = this;
    const since = sinceText === undefined ? undefined : timeArgument('--since', sinceText, runtime.now());
    const summary = await withProgress(this.context.stderr, 'Checking transcripts', (onProgress) => {
      const audit = this.verify ? { maxBytes: Number.POSITIVE_INFINITY, onProgress } : QUICK_AUDIT;
      return summariseSavings(runtime, { since, session, by, audit });
    });
    const backOff = ruleWidenings(runtime);
    this.report({ ...summary, back_off: backOff }, () =>
      summary.events === 0
        ? nothingRecorded(runtime.settings, (since ?? session) !== undefined)
        : savingsText(summary, by, backOff),
    );
  }
}
