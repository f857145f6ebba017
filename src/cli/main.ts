import { Builtins, Cli, type CommandClass } from 'clipanion';
import manifest from '../../package.json';
import { hasCode, messageOf } from '../core/user-error.ts';
import type { CliContext } from './command.ts';

type CommandModule = Record<string, CommandClass<CliContext>>;

const COMMANDS = Object.values(import.meta.glob<CommandModule>('./commands/**/*.ts', { eager: true })).flatMap(
  (module) => Object.values(module),
);

export async function main(args: string[]): Promise<number> {
  const cli = Cli.from<CliContext>([...COMMANDS, Builtins.HelpCommand, Builtins.VersionCommand], {
    binaryName: 'spillway',
    binaryVersion: manifest.version,
    enableColors: false,
  });
  const context: CliContext = { ...Cli.defaultContext, cwd: process.cwd() };
  process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));
  try {
    const command = cli.process(args, context);
    if (command.help) return await cli.run(command, context);
    Object.assign(command, { context, cli });
    return await command.validateAndExecute();
  } catch (error) {
    process.stderr.write(`${messageOf(error)}\n`);
    return 1;
  }
}
