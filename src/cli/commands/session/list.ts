import { Command, Option } from 'clipanion';
import { projectSessions } from '../../../compression/summaries/find-sessions.ts';
import { titleOf, tokensIn } from '../../../compression/summaries/session.ts';
import { maskFor } from '../../../compression/summaries/summarise.ts';
import { clipped } from '../../../core/lines.ts';
import { dayOf } from '../../../core/time.ts';
import { wholeArgument } from '../../arguments.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';
import { table } from '../../table.ts';

export class SessionListCommand extends NamespaceCommand {
  static override paths = [['session', 'list']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'List this project’s sessions, newest first',
    examples: [['The last five', '$0 session list --limit 5']],
  });

  limit = Option.String('--limit', '20', { description: 'At most this many (20).' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    const limit = wholeArgument('--limit', this.limit, 1);
    const found = projectSessions(runtime);
    const sessions = found.slice(0, limit).map(({ read, ...session }) => {
      const messages = read();
      const title = titleOf(messages, maskFor(runtime.settings));
      return { ...session, messages: messages.length, tokens: tokensIn(messages), title };
    });
    this.report(sessions, () => {
      if (sessions.length === 0)
        return 'No sessions in this project yet. Record one: spillway session append ID -m TEXT';
      const rows = sessions.map((one) => [one.id, dayOf(one.at), one.messages, one.tokens, clipped(one.title, 50)]);
      const more = found.length > limit ? `\n${found.length - limit} more: raise --limit.` : '';
      return table(['id', 'updated', 'messages', '~tokens', 'first request'], rows) + more;
    });
  }
}
