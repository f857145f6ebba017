import { Command, Option } from 'clipanion';
import { checkCheckpoint } from '../../../compression/checkpoint/check.ts';
import { describeProblems } from '../../../compression/checkpoint/guard.ts';
import { describeMeasurement } from '../../../compression/checkpoint/manifest.ts';
import { findCheckpoint } from '../../../compression/checkpoint/store.ts';
import { GROUPS, ReportCommand } from '../../command.ts';

export class CheckpointCheckCommand extends ReportCommand {
  static override paths = [['checkpoint', 'check']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'Check that a checkpoint drops nothing, and measure it',
    details: 'Exits 1 if a rule or question of the one before is dropped or reversed, or an answer is not a quotation.',
    examples: [
      ["This project's newest", '$0 checkpoint check'],
      ['One file against another', '$0 checkpoint check new.md --against old.md'],
    ],
  });

  id = Option.String({ required: false });
  against = Option.String('--against', { description: 'The checkpoint before it, by id or path.' });

  async execute(): Promise<number> {
    const runtime = this.openRuntime();
    const checkpoint = findCheckpoint(runtime, this.id);
    const { predecessor = null, problems, measurement } = checkCheckpoint(runtime, checkpoint, this.against);
    const ok = problems.length === 0;
    const manifest = measurement.rows.map(({ action, target, tokens, status }) => ({ action, target, tokens, status }));
    this.report({ ok, path: checkpoint.path, predecessor, problems, tokens: measurement.tokens, manifest }, () => {
      const passed = predecessor
        ? `It carries everything in ${predecessor}.`
        : 'It has no predecessor to compare with.';
      return `${ok ? passed : describeProblems(problems)}\n${describeMeasurement(measurement)}`;
    });
    return ok ? 0 : 1;
  }
}
