import { dirname } from 'node:path';
import { type BaseContext, Command, Option, type Usage } from 'clipanion';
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

/** The headings of `spillway --help`, in order. A first word stands for all of its family that is not named in full. */
export const GROUPS: Record<string, readonly string[]> = {
  'Set up': ['completion', 'doctor', 'init', 'install', 'settings', 'uninstall'],
  'Get output back': ['list', 'prune', 'search', 'show'],
  'See what it does': ['demo', 'reduce', 'rewrite', 'rules', 'run'],
  'Savings and spend': ['advise', 'count', 'replay', 'report', 'stats', 'status', 'usage'],
  'Plan a usage window': ['budget', 'calibrate', 'estimate', 'log', 'plan', 'scan'],
  'Memory and skills': ['context', 'memory', 'skill'],
  'Long sessions': ['checkpoint', 'compress', 'session'],
  'Called by hosts': ['checkpoint rehydrate', 'checkpoint save', 'checkpoint template', 'hook', 'mcp', 'statusline'],
};

/** Names a command by the words after `spillway`, and gives its help. */
export function usageOf(words: string, help: Omit<Usage, 'category'>): Usage & { path: string[] } {
  const path = words.split(' ');
  const groupOf = (name = ''): string | undefined => Object.keys(GROUPS).find((key) => GROUPS[key]?.includes(name));
  return { ...help, path, category: groupOf(words) ?? groupOf(path[0]) };
}

export abstract class SpillwayCommand extends Command<CliContext> {
  static override usage: Usage & { path?: string[] };

  static override get paths(): string[][] {
    // biome-ignore lint/complexity/noThisInStatic: each subclass has a usage of its own.
    return [this.usage.path ?? []];
  }

  noColor = Option.Boolean('--no-color', { hidden: true });
  private opened?: Runtime;

  /** Opened at its first use, as some commands must work whatever state the settings are in. */
  protected get runtime(): Runtime {
    this.opened ??= this.openRuntime();
    return this.opened;
  }

  protected openRuntime(overrides?: Partial<Settings>): Runtime {
    const runtime = openRuntime(this.context.cwd, this.context.env, overrides);
    for (const warning of runtime.warnings) this.warn(warning);
    return runtime;
  }

  /** For a command that reads sessions. */
  protected async withReader(runtime: Runtime = this.runtime): Promise<SessionRuntime> {
    return { ...runtime, reader: (await this.context.hosts['claude-code']?.transcript?.())?.reader };
  }

  protected print(text: string): void {
    this.context.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
  }

  protected warn(line: string): void {
    this.context.stderr.write(`${line}\n`);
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

  protected override openRuntime(): Runtime {
    const namespace = this.namespace?.trim();
    if (namespace === '') throw new UserError('--namespace needs a name. Leave it out to use this project’s.');
    return super.openRuntime(namespace === undefined ? {} : { namespace });
  }
}

/** The `hooks/` folder of this installation. All of the CLI's bundles are in its `dist/`. */
export function pluginRoot(): string {
  return dirname(__dirname);
}
