import { Command, Option } from 'clipanion';
import { ROLES, recordMessage } from '../../../compression/summaries/recorded-sessions.ts';
import { choiceArgument } from '../../arguments.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';
import { readStdin } from '../../stdin.ts';

const MAX_MESSAGE_BYTES = 10_000_000;

export class SessionAppendCommand extends NamespaceCommand {
  static override paths = [['session', 'append']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'Record a message of a session held outside Claude Code',
    examples: [
      ['A request', '$0 session append design-1 -m "Move the queue to Postgres"'],
      ['A reply, from standard input', '$0 session append design-1 -r assistant < reply.md'],
    ],
  });

  id = Option.String();
  role = Option.String('-r,--role', 'user', { description: `One of ${ROLES.join(', ')} (user).` });
  message = Option.String('-m,--message', { description: 'The text; without it, standard input is read.' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    const role = choiceArgument('--role', this.role, ROLES);
    const { stdin } = this.context;
    const isTerminal = 'isTTY' in stdin && stdin.isTTY === true;
    recordMessage(
      runtime,
      this.id,
      role,
      this.message ?? (isTerminal ? '' : await readStdin(stdin, MAX_MESSAGE_BYTES)),
    );
    this.report({ id: this.id, role }, () => `Recorded one ${role} message in session ${this.id}.`);
  }
}
