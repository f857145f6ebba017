import { dirname } from 'node:path';
import { type BaseContext, Command, Option } from 'clipanion';
import { openRuntime, type Runtime } from '../config/runtime.ts';
import type { Settings } from '../config/schema.ts';
import type { HostTable } from '../core/host.ts';
import { plainText } from '../core/terminal-text.ts';
import { UserError } from '../core/user-error.ts';
import type { SessionRuntime, TranscriptReader } from '../sessions/reader.ts';

export interface CliContext extends BaseContext {
  cwd: string;
  hosts: HostTable<Runtime, TranscriptReader>;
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

  /** For a command that reads sessions. */
  protected async withReader(runtime: Runtime, host: string = 'claude-code'): Promise<SessionRuntime> {
    return { ...runtime, reader: (await this.context.hosts[host]?.transcript?.())?.reader };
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

  /** Stored text may hold terminal codes, which only the JSON keeps. */
  protected report(data: unknown, asText: () => string): void {
    this.print(this.json ? JSON.stringify(data, null, 2) : plainText(asText()));
  }
}

/** A command on memories, skills or summaries, which belong to a namespace. */
export abstract class NamespaceCommand extends ReportCommand {
  namespace = Option.String('--namespace', { description: 'Use this namespace, not the project’s own.' });

  protected openScoped(): Runtime {
    const namespace = this.namespace?.trim();
    if (namespace === '') throw new UserError('--namespace needs a name. Leave it out to use this project’s.');
    return this.openRuntime(namespace === undefined ? {} : { namespace });
  }
}

/** The `hooks/` folder of this installation. All of the CLI's bundles are in its `dist/`. */
export function pluginRoot(): string {
  return dirname(__dirname);
}
