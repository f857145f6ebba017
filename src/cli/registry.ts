import { Cli, type CommandClass } from 'clipanion';
import type { CliContext } from './command.ts';

const COMMAND_FILES = Object.entries(import.meta.glob<Record<string, CommandClass<CliContext>>>('./commands/**/*.ts'));

/**
 * A CLI with every command or, given a first word, with only those whose file or folder has that name. Setting up all
 * of them would take longer than most commands do.
 */
export async function makeCli(firstWord?: string): Promise<Cli<CliContext>> {
  const files = COMMAND_FILES.filter(([path]) => firstWord === undefined || path.split(/\/|\.ts$/).includes(firstWord));
  const modules = await Promise.all(files.map(([, load]) => load()));
  const commands = modules.flatMap((module) => Object.values(module));
  const named = commands.filter(({ paths }) => firstWord === undefined || paths?.some(([word]) => word === firstWord));
  return Cli.from<CliContext>(named, { binaryName: 'spillway', enableColors: false });
}
