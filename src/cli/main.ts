import { Cli, type CommandClass } from 'clipanion';
import manifest from '../../package.json';
import { hasCode, messageOf, UserError } from '../core/user-error.ts';
import { type CliContext, SpillwayCommand } from './command.ts';
import { familyOverview, overview, unknownCommand } from './overview.ts';

type CommandModule = Record<string, CommandClass<CliContext>>;

const COMMANDS = Object.values(import.meta.glob<CommandModule>('./commands/**/*.ts', { eager: true })).flatMap(
  (module) => Object.values(module),
);

export function makeCli(): Cli<CliContext> {
  return Cli.from<CliContext>(COMMANDS, { binaryName: 'spillway', enableColors: false });
}

const asksForHelp = (word: string | undefined): boolean =>
  word === undefined || ['--help', '-h', 'help'].includes(word);

/** The answer to a question about the tool as a whole, which no single command can give. */
function aboutTheTool(cli: Cli<CliContext>, [first, second]: readonly string[]): string | undefined {
  if (first === '--version' || first === '-v') return manifest.version;
  if (first === undefined || asksForHelp(first)) return overview(cli.definitions());
  return asksForHelp(second) ? familyOverview(first, cli.definitions()) : undefined;
}

function parse(cli: Cli<CliContext>, args: string[], context: CliContext): ReturnType<Cli<CliContext>['process']> {
  try {
    return cli.process(args, context);
  } catch (error) {
    throw new UserError(unknownCommand(args, cli.definitions()) ?? messageOf(error));
  }
}

function normalised(args: readonly string[]): string[] {
  // Nothing that we print has colour, so this flag only has to be accepted, here as well as after the command.
  const words = args[0] === '--no-color' ? args.slice(1) : [...args];
  return words[0] === 'help' && words.length > 1 ? [...words.slice(1), '--help'] : words;
}

export async function main(argv: readonly string[]): Promise<number> {
  const cli = makeCli();
  const args = normalised(argv);
  const context: CliContext = { ...Cli.defaultContext, cwd: process.cwd() };
  process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));
  try {
    const answer = aboutTheTool(cli, args);
    if (answer !== undefined) {
      process.stdout.write(`${answer}\n`);
      return 0;
    }
    const command = parse(cli, args, context);
    if (command.help || !(command instanceof SpillwayCommand)) return await cli.run(command, context);
    Object.assign(command, { context, cli });
    return await command.validateAndExecute();
  } catch (error) {
    process.stderr.write(`${messageOf(error)}\n`);
    return 1;
  }
}
