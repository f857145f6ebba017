import { parse } from 'node:path';
import { Option } from 'clipanion';
import { exportText } from '../../analytics/team/export-file.ts';
import { savingsOf, usageByPerson } from '../../analytics/team/people.ts';
import { skippedNotes, unpricedNotes } from '../../analytics/usage/notes.ts';
import { totalsOf } from '../../analytics/usage/totals.ts';
import { counted, dollars } from '../../core/figures.ts';
import { UserError } from '../../core/user-error.ts';
import { writeAtomically } from '../../store/files.ts';
import { usageOf } from '../command.ts';
import { UsageCommand } from '../usage-command.ts';
import { UsageTableCommand } from '../usage-table.ts';

export class UsagePersonCommand extends UsageTableCommand {
  static override usage = usageOf('usage person', {
    description: 'Show tokens, cost and saving by person, the costliest last',
    details: 'The saving is that of `spillway stats`, for each session that the period touches, taken whole.',
    examples: [['From a folder of exports', '$0 usage person --include team/ --since 30d']],
  });

  protected override maxRows = Number.POSITIVE_INFINITY;

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    this.reportRows(usage, 'people', usageByPerson(usage), { person: (row) => row.person });
  }
}

export class UsageExportCommand extends UsageCommand {
  static override usage = usageOf('usage export', {
    description: 'Write your counts, costs and savings to a file that a team can add up',
    details: `
      The file has each request’s time, host, model, tokens and cost, and each session’s saving, for every host unless
      you name one. Ids are hashed. It holds no prompt, command or path. Others read it with \`--include\`.
    `,
    examples: [['Under a name of your choice', '$0 usage export team/ana.json --name "Ana Lima"']],
  });

  file = Option.String({ name: 'file' });
  name = Option.String('--name', { description: 'The name that others see (the file’s, without its ending).' });
  withProjects = Option.Boolean('--with-projects', false, {
    description: 'Also write the names of projects, branches and subagents. A project’s name spells out its path.',
  });
  override include = Option.Array('--include', [], { hidden: true });

  async execute(): Promise<void> {
    const name = (this.name ?? parse(this.file).name).trim();
    if (name === '') throw new UserError('--name needs a name, such as "Ana Lima".');
    if (this.include.length > 0) throw new UserError('An export is one person’s. Leave out --include.');
    const path = this.outputPath(this.file, 'ana.json');
    const usage = await this.readUsage({ everyHost: true });
    const { runtime, requests, prices, history } = usage;
    if (requests.length === 0) throw new UserError([this.noUsage(usage), ...skippedNotes(history)].join('\n'));
    const options = { name, prices, now: runtime.now(), savedUsd: savingsOf(usage), withProjects: this.withProjects };
    writeAtomically(path, exportText(requests, options));
    const totals = totalsOf(requests, prices);
    const wrote = `Wrote ${counted(requests.length, 'request')} (${dollars(totals.totalCost)}) to ${path}, under the name ${name}.`;
    this.report({ path, name, requests: requests.length, totals }, () =>
      [wrote, ...unpricedNotes(totals, runtime.home), ...skippedNotes(history)].join('\n'),
    );
  }
}
