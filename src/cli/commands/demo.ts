import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'clipanion';
import { searchArtifacts } from '../../artifacts/search.ts';
import { openRuntime, type Runtime } from '../../config/runtime.ts';
import { percentOf, wholeFigure } from '../../core/figures.ts';
import { UserError } from '../../core/user-error.ts';
import { GROUPS, pluginRoot, SpillwayCommand } from '../command.ts';
import { spillOutsideHost } from '../outside-host.ts';

const SAMPLE = { file: 'demo-output.txt', command: 'go test -v ./...', exitCode: 1 } as const;
/** A passing test, so the preview has no reason to show it. */
const HIDDEN_TEST = 'TestQueueProrateDeposit';

export class DemoCommand extends SpillwayCommand {
  static override paths = [['demo']];
  static override usage = Command.Usage({
    category: GROUPS.try,
    description: 'Shorten a sample log, find a hidden line again, and count the saving',
    details: 'It needs no agent. It runs with the default settings in a scratch store, which it removes.',
    examples: [['See the main job once', '$0 demo']],
  });

  async execute(): Promise<void> {
    const scratch = mkdtempSync(join(tmpdir(), 'spillway-demo-'));
    try {
      await this.play(openRuntime(scratch, { SPILLWAY_HOME: join(scratch, 'store') }));
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  private async play(runtime: Runtime): Promise<void> {
    const text = readFileSync(join(pluginRoot(), SAMPLE.file), 'utf8');
    const result = {
      tool: 'shell',
      toolName: 'demo',
      subject: SAMPLE.command,
      text,
      exitCode: SAMPLE.exitCode,
    } as const;
    const spilled = spillOutsideHost(result, runtime, (warning) => this.context.stderr.write(warning));
    if (!spilled) throw new UserError(`The demo needs room for a scratch store in ${tmpdir()}.`);
    this.print(`1. An agent runs \`${SAMPLE.command}\`. Spillway stores the output, and the model gets this:\n`);
    this.print(`\n${spilled.shown}\n\n`);

    const found = await searchArtifacts(runtime, HIDDEN_TEST, {});
    this.print(`2. What was hidden can be found again:\n\n$ spillway search ${HIDDEN_TEST}\n${found.text}\n\n`);

    const count = (await import('../../analytics/token-count.ts')).tokenCounter('o200k_base');
    const [whole, preview, search] = [count(text).tokens, count(spilled.shown).tokens, count(found.text).tokens];
    const saved = whole - preview - search;
    this.print(
      [
        `3. The output is ${wholeFigure(whole)} tokens (o200k_base), the preview ${wholeFigure(preview)} and the search ${wholeFigure(search)}.`,
        `   Saved: ${wholeFigure(saved)} tokens, or ${percentOf(saved, whole)}% of this output.`,
        '',
        'A bill falls by far less: most outputs are small, and agents cut long ones themselves.',
        '`spillway replay` gives the figure for your own sessions, and `spillway install` adds Spillway to your agents.',
        'The demo’s store has been removed.',
      ].join('\n'),
    );
  }
}
