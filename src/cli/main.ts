import { PassThrough } from 'node:stream';
import { Cli, type Command } from 'clipanion';
import { version } from '../../package.json';
import { isSave } from '../core/handed-save.ts';
import { hasCode, messageOf, UserError } from '../core/user-error.ts';
import { type CliContext, SpillwayCommand } from './command.ts';
import { familyOverview, overview } from './overview.ts';
import { unknownCommand } from './unknown-command.ts';

/** Gives a CLI with every command or, given a first word, with only the commands that start with it. */
type MakeCli = (firstWord?: string) => Promise<Cli<CliContext>>;

const OPTION_ROW = /^( {2}-\S+)( #0)?(?= {2})/gm;

/** clipanion writes a flag's value as `#0`, in its table of options and in its lines of usage. */
function withValuesNamed(help: string): string {
  const aligned = help.replace(OPTION_ROW, (_row, flag, value) => flag + (value ? ' VALUE' : '   '));
  return aligned.replaceAll(' #0]', ' VALUE]');
}

const asksForHelp = (word: string | undefined): boolean =>
  word === undefined || ['--help', '-h', 'help'].includes(word);

/** The answer to a question about the tool as a whole, which no single command can give. */
async function aboutTheTool([first, second]: readonly string[], makeCli: MakeCli): Promise<string | undefined> {
  if (first === '--version' || first === '-v') return version;
  if (first === undefined || asksForHelp(first)) return overview((await makeCli()).definitions());
  return asksForHelp(second) ? familyOverview(first, (await makeCli(first)).definitions()) : undefined;
}

function printHelp(cli: Cli<CliContext>, command: Command<CliContext>, context: CliContext): Promise<number> {
  const stdout = new PassThrough({ encoding: 'utf8' });
  const hosts = Object.keys(context.hosts).join(', ');
  stdout.on('data', (text: string) => context.stdout.write(withValuesNamed(text).replace('$HOSTS', hosts)));
  return cli.run(command, { ...context, stdout });
}

function normalised(args: readonly string[]): string[] {
  // Nothing that we print has colour, so this flag only has to be accepted, here as well as after the command.
  const words = args[0] === '--no-color' ? args.slice(1) : [...args];
  // clipanion would take a negative value for a flag.
  const negative = words[0] === 'settings' && !words.includes('--') ? words.findIndex((word) => /^-\d/.test(word)) : -1;
  if (negative > 0) words.push('--', ...words.splice(negative, 1));
  return words[0] === 'help' && words.length > 1 ? [...words.slice(1), '--help'] : words;
}

async function run(args: string[], context: CliContext, makeCli: MakeCli): Promise<number> {
  const answer = await aboutTheTool(args, makeCli);
  if (answer !== undefined) {
    context.stdout.write(`${answer}\n`);
    return 0;
  }
  // Completion lists every command.
  const cli = await makeCli(args[0] === 'completion' ? undefined : args[0]);
  let command: Command<CliContext>;
  try {
    command = cli.process(args, context);
  } catch (error) {
    throw new UserError(unknownCommand(args, (await makeCli()).definitions()) ?? withValuesNamed(messageOf(error)));
  }
  if (command.help || !(command instanceof SpillwayCommand)) return printHelp(cli, command, context);
  if (isSave(args) && (await (await import('./hand-over.ts')).handOverSave(args, context))) return 0;
  // clipanion's own `run` would print an error to stdout, with its stack.
  Object.assign(command, { context, cli });
  return command.validateAndExecute();
}

export async function main(argv: readonly string[], makeCli: MakeCli, hosts: CliContext['hosts']): Promise<number> {
  process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));
  try {
    return await run(
      argv.length === 0 && process.stdout.isTTY ? ['status'] : normalised(argv),
      { ...Cli.defaultContext, cwd: process.cwd(), hosts },
      makeCli,
    );
  } catch (error) {
    process.stderr.write(`${messageOf(error)}\n`);
    return 1;
  }
}
