import { Option } from 'clipanion';
import { findSummary, projectSessions, readSession } from '../../compression/summaries/find-sessions.ts';
import { ROLES, recordMessage } from '../../compression/summaries/recorded-sessions.ts';
import { deleteSummary, listSummaries, writeSummary } from '../../compression/summaries/summaries.ts';
import { type Draft, draftSession, finishSummary, titleOf, tokensIn } from '../../compression/summaries/summarise.ts';
import { draftProject } from '../../compression/summaries/summarise-project.ts';
import { RATIO_RANGE } from '../../config/schema.ts';
import { wholeFigure } from '../../core/figures.ts';
import { clipped } from '../../core/lines.ts';
import { dayOf } from '../../core/time.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { choiceArgument, numberArgument, wholeArgument } from '../arguments.ts';
import { NamespaceCommand, usageOf } from '../command.ts';
import { isTerminal, readStdin } from '../stdin.ts';
import { table } from '../table.ts';

abstract class SummariseCommand extends NamespaceCommand {
  ratio = Option.String('--ratio', { description: 'The most the summary takes, as a share of its source.' });

  protected async summarise(draft: (runtime: SessionRuntime, ratio?: number) => Draft): Promise<void> {
    const ratio = this.ratio === undefined ? undefined : numberArgument('--ratio', this.ratio, ...RATIO_RANGE);
    const summary = finishSummary(this.runtime, draft(await this.withReader(), ratio));
    writeSummary(this.runtime, summary);
    const sizes = `about ${wholeFigure(summary.originalTokens)} tokens summarised in ${wholeFigure(summary.tokens)}`;
    this.report(summary, () => `${summary.text}\n\nStored as ${summary.id} (${summary.title}): ${sizes}.`);
  }
}

export class CompressSessionCommand extends SummariseCommand {
  static override usage = usageOf('compress session', {
    description: 'Summarise a session, for later sessions to draw on',
    details: `
      Takes an id from \`spillway session list\`, a unique start of one, or the path of a Claude Code transcript of up
      to 1 GB. The summary that is made when a session ends reads the last 16 MB. A prompt that asks about earlier
      work is matched against the newest 20 summaries.

      A summary takes at most \`compression.targetRatio\` of its session and \`compression.maxTokens\`. --ratio
      replaces the first and lifts the second to 20,000. The latest messages stay whole while they fit in 35% of the
      room, or 75% with --keep. A summary that is not smaller than its session is refused.

      Decisions, causes and open work in prose are recognised by English wording. In other languages it keeps the
      requests, the start of each answer and what tool calls show. “Later passed” is the order of events, not
      proof of a fix. Files changed by shell commands or subagents are not listed.
    `,
    examples: [['To a twentieth of its size', '$0 compress session 3f2a --ratio 0.05']],
  });

  id = Option.String();
  keep = Option.String('--keep', { description: 'Keep this many of the latest messages whole, room allowing.' });

  async execute(): Promise<void> {
    const keep = this.keep === undefined ? undefined : wholeArgument('--keep', this.keep, 0);
    await this.summarise((runtime, ratio) => draftSession(runtime, readSession(runtime, this.id), { ratio, keep }));
  }
}

export class CompressProjectCommand extends SummariseCommand {
  static override usage = usageOf('compress project', {
    description: 'Summarise this project’s latest sessions together',
    details: 'It takes the latest 6 sessions, or 50 with --ratio, and gives a part to each.',
    examples: [['After a week away', '$0 compress project']],
  });

  async execute(): Promise<void> {
    await this.summarise(draftProject);
  }
}

export class CompressDeleteCommand extends NamespaceCommand {
  static override usage = usageOf('compress delete', {
    description: 'Delete a summary, leaving its session as it is',
    examples: [['One that is out of date', '$0 compress delete 3f2a']],
  });

  id = Option.String();

  async execute(): Promise<void> {
    const summary = findSummary(this.runtime, this.id);
    deleteSummary(this.runtime, summary);
    this.report({ deleted: summary.id }, () => `Deleted summary ${summary.id}.`);
  }
}

export class CompressListCommand extends NamespaceCommand {
  static override usage = usageOf('compress list', {
    description: 'List stored summaries, newest first',
    examples: [['With their text', '$0 compress list --json']],
  });

  async execute(): Promise<void> {
    const summaries = listSummaries(this.runtime, Infinity);
    this.report(summaries, () => {
      if (summaries.length === 0)
        return 'No summaries yet. Long sessions get one when they end, or try: spillway compress project';
      const rows = summaries.map((one) => [one.id, dayOf(one.at), one.originalTokens, one.tokens, one.title]);
      return table(['id', 'made', '~source', '~tokens', 'title'], rows);
    });
  }
}

export class CompressShowCommand extends NamespaceCommand {
  static override usage = usageOf('compress show', {
    description: 'Print a stored summary',
    examples: [['By the start of its id', '$0 compress show 3f2a']],
  });

  id = Option.String();

  async execute(): Promise<void> {
    const summary = findSummary(this.runtime, this.id);
    this.report(summary, () => summary.text);
  }
}

const MAX_MESSAGE_BYTES = 10_000_000;

export class SessionAppendCommand extends NamespaceCommand {
  static override usage = usageOf('session append', {
    description: 'Record a message of a session held outside Claude Code',
    details: 'A message has up to 10 MB, and is kept until you delete its file.',
    examples: [
      ['A request', '$0 session append design-1 -m "Move the queue to Postgres"'],
      ['A reply, from standard input', '$0 session append design-1 -r assistant < reply.md'],
    ],
  });

  id = Option.String();
  role = Option.String('-r,--role', 'user', { description: `One of ${ROLES.join(', ')} (user).` });
  message = Option.String('-m,--message', { description: 'The text; without it, standard input is read.' });

  async execute(): Promise<void> {
    const role = choiceArgument('--role', this.role, ROLES);
    const { stdin } = this.context;
    const text = this.message ?? (isTerminal(stdin) ? '' : await readStdin(stdin, MAX_MESSAGE_BYTES));
    recordMessage(this.runtime, this.id, role, text);
    this.report({ id: this.id, role }, () => `Recorded one ${role} message in session ${this.id}.`);
  }
}

export class SessionListCommand extends NamespaceCommand {
  static override usage = usageOf('session list', {
    description: 'List this project’s sessions, newest first',
    examples: [['The last five', '$0 session list --limit 5']],
  });

  limit = Option.String('--limit', '20', { description: 'At most this many (20).' });

  async execute(): Promise<void> {
    const limit = wholeArgument('--limit', this.limit, 1);
    const found = projectSessions(await this.withReader());
    const sessions = found.slice(0, limit).map(({ read, ...session }) => {
      const messages = read();
      return {
        ...session,
        messages: messages.length,
        tokens: tokensIn(messages),
        title: titleOf(messages, this.runtime),
      };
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
