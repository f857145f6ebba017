import { Option } from 'clipanion';
import { checkCheckpoint } from '../../compression/checkpoint/check.ts';
import { describeProblems, obligationsOf } from '../../compression/checkpoint/guard.ts';
import { describeMeasurement } from '../../compression/checkpoint/manifest.ts';
import { rehydrationPlan } from '../../compression/checkpoint/rehydrate.ts';
import { describeSaved, saveCheckpoint } from '../../compression/checkpoint/save.ts';
import {
  checkpointPaths,
  findCheckpoint,
  MAX_CHECKPOINT_BYTES,
  readCheckpoint,
} from '../../compression/checkpoint/store.ts';
import { saveInstructions } from '../../compression/checkpoint/template.ts';
import { locateSession } from '../../compression/dialogue.ts';
import { situationOf } from '../../compression/situation.ts';
import { BUDGET_RANGE } from '../../config/schema.ts';
import type { Origin } from '../../core/events.ts';
import { clipped } from '../../core/lines.ts';
import { messageOf } from '../../core/user-error.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { tokensArgument } from '../arguments.ts';
import { ReportCommand, SpillwayCommand, usageOf } from '../command.ts';
import { readStdin } from '../stdin.ts';
import { table } from '../table.ts';

/** A command that an agent runs about its own session. */
abstract class SessionCheckpointCommand extends SpillwayCommand {
  session = Option.String('--session', { description: 'The session, if not the one whose shell this is.' });

  protected originIn(runtime: SessionRuntime): Origin {
    return locateSession(runtime, this.session || runtime.env.CLAUDE_CODE_SESSION_ID);
  }
}

export class CheckpointListCommand extends ReportCommand {
  static override usage = usageOf('checkpoint list', {
    description: "List this project's checkpoints, newest first",
    examples: [['With the older ones', '$0 checkpoint list --all']],
  });

  all = Option.Boolean('--all', false, { description: 'Also those older than the latest ten.' });

  async execute(): Promise<void> {
    const checkpoints = checkpointPaths(this.runtime, this.all).flatMap((path) => {
      try {
        const { id, header, sections } = readCheckpoint(path);
        const { time = '', session = '', writer = '', next = '' } = header;
        return { id, path, time, session, writer, rules: obligationsOf(sections).rules.length, next };
      } catch (error) {
        this.warn(messageOf(error));
        return [];
      }
    });
    this.report(checkpoints, () => {
      if (checkpoints.length === 0)
        return 'No checkpoints yet. Each compaction writes one, and so does /spillway:save.';
      const rows = checkpoints.map((one) => [
        one.id,
        one.session.slice(0, 8),
        one.writer,
        one.rules,
        clipped(one.next, 50),
      ]);
      return table(['id', 'session', 'writer', 'rules', 'next action'], rows);
    });
  }
}

export class CheckpointShowCommand extends ReportCommand {
  static override usage = usageOf('checkpoint show', {
    description: 'Print a checkpoint',
    examples: [
      ["This project's newest", '$0 checkpoint show'],
      ['By the start of its id', '$0 checkpoint show 20260301T09'],
    ],
  });

  id = Option.String({ required: false });

  async execute(): Promise<void> {
    const checkpoint = findCheckpoint(this.runtime, this.id);
    this.report(checkpoint, () => checkpoint.text);
  }
}

export class CheckpointCheckCommand extends ReportCommand {
  static override usage = usageOf('checkpoint check', {
    description: 'Check that a checkpoint drops nothing, and measure it',
    details: `
      Exits 1 if a rule or question of the one before is dropped (no item holds 60% of its words) or reversed (noticed
      in English only), or an answer is not a quotation. An item ends only by being kept once more, marked
      \`[retired]\`, \`[superseded]\`, \`[done]\`, \`[promoted]\` or \`[answered]\`.

      \`checkpoint save\` refuses one that fails. A fork gets two corrections, and then the missing items are put back
      for it. A checkpoint holds up to 200 KB, and takes up 60 new rules at a time.
    `,
    examples: [
      ["This project's newest", '$0 checkpoint check'],
      ['One file against another', '$0 checkpoint check new.md --against old.md'],
    ],
  });

  id = Option.String({ required: false });
  against = Option.String('--against', { description: 'The checkpoint before it, by id or path.' });

  async execute(): Promise<number> {
    const runtime = await this.withReader();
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

export class CheckpointRehydrateCommand extends SessionCheckpointCommand {
  static override usage = usageOf('checkpoint rehydrate', {
    description: 'Print a checkpoint, and what is left to read back',
    examples: [['As /spillway:rehydrate does', '$0 checkpoint rehydrate --session ID --budget 40k']],
  });

  id = Option.String({ required: false });
  budget = Option.String('--budget', { description: 'The most tokens to read.' });
  auto = Option.Boolean('--auto', false, { description: 'Have the agent ask the user nothing first.' });

  async execute(): Promise<void> {
    const runtime = await this.withReader();
    const budget = this.budget === undefined ? undefined : tokensArgument('--budget', this.budget, BUDGET_RANGE[0]);
    this.print(rehydrationPlan(runtime, this.originIn(runtime), { wanted: this.id, budget, isUnasked: this.auto }));
  }
}

export class CheckpointSaveCommand extends SessionCheckpointCommand {
  static override usage = usageOf('checkpoint save', {
    description: 'Check the checkpoint on standard input, and store it',
    examples: [['As /spillway:save does', '$0 checkpoint save --session ID --budget 40k < checkpoint.md']],
  });

  budget = Option.String('--budget', { description: 'The most tokens that a rehydrate from it reads.' });

  async execute(): Promise<void> {
    const budget = this.budget && tokensArgument('--budget', this.budget, BUDGET_RANGE[0]);
    const runtime = await this.withReader(this.openRuntime(budget ? { 'checkpoints.budget': budget } : {}));
    const origin = this.originIn(runtime);
    const markdown = await readStdin(this.context.stdin, MAX_CHECKPOINT_BYTES);
    const situation = situationOf(runtime, origin);
    this.print(describeSaved(situation, saveCheckpoint(situation, markdown)));
    this.print(
      runtime.env.SPILLWAY_MOD
        ? 'After /spillway:save, the compaction starts when this turn ends.'
        : 'Ask the user to send /compact.',
    );
  }
}

export class CheckpointTemplateCommand extends SessionCheckpointCommand {
  static override usage = usageOf('checkpoint template', {
    description: "Print how to write a session's next checkpoint",
    examples: [['As /spillway:save does', '$0 checkpoint template --session ID']],
  });

  async execute(): Promise<void> {
    const runtime = await this.withReader();
    this.print(saveInstructions(situationOf(runtime, this.originIn(runtime))));
  }
}
