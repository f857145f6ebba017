import { Command, Option } from 'clipanion';
import { billableTokens } from '../../../analytics/budget/current-window.ts';
import { counted } from '../../../analytics/savings/figures.ts';
import { usageHistory } from '../../../analytics/usage/history.ts';
import { noUsageNote, skippedIn, skippedNotes } from '../../../analytics/usage/notes.ts';
import { HOUR_MS } from '../../../core/time.ts';
import { UserError } from '../../../core/user-error.ts';
import { numberArgument } from '../../arguments.ts';
import { GROUPS, ReportCommand } from '../../command.ts';
import { withProgress } from '../../progress.ts';

const DEFAULT_HOURS = '24';

export class ScanCommand extends ReportCommand {
  static override paths = [['scan']];
  static override usage = Command.Usage({
    category: GROUPS.budget,
    description: 'Import Claude Code’s transcripts into the usage history',
    details: `
      \`usage\` and \`budget\` read what is new by themselves. This reads transcripts again from their start, which also
      mends a damaged history. Nothing is ever counted twice.
    `,
    examples: [
      ['The last two days', '$0 scan --hours 48'],
      ['Everything', '$0 scan --all'],
    ],
  });

  hours = Option.String('--hours', { description: `The last so many hours (${DEFAULT_HOURS}).` });
  all = Option.Boolean('--all', false, { description: 'Every transcript.' });

  async execute(): Promise<void> {
    if (this.all && this.hours !== undefined) throw new UserError('Give --hours or --all, not both.');
    const runtime = this.openRuntime();
    const since = this.all ? 0 : runtime.now() - numberArgument('--hours', this.hours ?? DEFAULT_HOURS, 0) * HOUR_MS;
    const history = await withProgress(this.context.stderr, 'Reading transcripts', (onProgress) =>
      usageHistory(runtime, { since, reread: true, onProgress }),
    );
    if (history.fault) throw new UserError(`The usage history could not be kept: ${history.fault}`);
    const found = {
      files: history.files,
      sessions: new Set(history.requests.map(({ session }) => session)).size,
      requests: history.requests.length,
      new_requests: history.newRequests,
      billable: billableTokens(history.requests),
      skipped: skippedIn(history),
    };
    this.report(found, () => {
      if (found.requests + found.new_requests === 0) return noUsageNote(runtime.env, this.all ? undefined : '--all');
      const read = `Read ${counted(found.files, 'transcript')} and imported ${counted(found.new_requests, 'new request')}.`;
      const held = `The period has ${counted(found.requests, 'request')} in ${counted(found.sessions, 'session')}.`;
      return [`${read} ${held}`, ...skippedNotes(history)].join('\n');
    });
  }
}
