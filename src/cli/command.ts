import { type BaseContext, Command, Option } from 'clipanion';
import { openRuntime, type Runtime } from '../config/runtime.ts';
import type { Settings } from '../config/schema.ts';

export interface CliContext extends BaseContext {
  cwd: string;
}

/** The headings of `spillway --help`, in order. */
export const GROUPS = {
  setUp: 'Set up',
  output: 'Get output back',
  try: 'See what it does',
  savings: 'Savings and spend',
  budget: 'Plan a usage window',
  memory: 'Memory and skills',
  sessions: 'Long sessions',
  hosts: 'Called by hosts',
} as const;

export abstract class SpillwayCommand extends Command<CliContext> {
  noColor = Option.Boolean('--no-color', { hidden: true });

  protected openRuntime(overrides?: Partial<Settings>): Runtime {
    const runtime = openRuntime(this.context.cwd, this.context.env, overrides);
    for (const warning of runtime.warnings) this.context.stderr.write(`${warning}\n`);
    return runtime;
  }

  protected print(text: string): void {
    this.context.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
  }

  /** Left to the entry point, which prints a message with no stack. */
  override async catch(error: unknown): Promise<void> {
    throw error;
  }
}

/** A command that reports something, and so has `--json`. */
export abstract class ReportCommand extends SpillwayCommand {
  json = Option.Boolean('--json', false, { description: 'Print JSON.' });

  protected report(data: unknown, asText: () => string): void {
    this.print(this.json ? JSON.stringify(data, null, 2) : asText());
  }
}
