import { isatty } from 'node:tty';
import { statusLine } from '../../analytics/budget/status-line.ts';
import { offLabel } from '../../core/status.ts';
import { messageOf } from '../../core/user-error.ts';
import { SpillwayCommand, usageOf } from '../command.ts';
import { readStdin } from '../stdin.ts';

const MAX_PAYLOAD_BYTES = 1_000_000;

export class StatusLineCommand extends SpillwayCommand {
  static override usage = usageOf('statusline', {
    description: 'Print context, usage window and savings for Claude Code’s status line',
    details: `
      Add this to Claude Code’s settings.json:

      \`"statusLine": { "type": "command", "command": "spillway statusline" }\`
    `,
    examples: [['See the line without a session', '$0 statusline']],
  });

  async execute(): Promise<void> {
    const input = isatty(0) ? '' : await readStdin(this.context.stdin, MAX_PAYLOAD_BYTES);
    const status = await this.context.hosts['claude-code']?.status?.();
    try {
      this.print(statusLine(await this.withReader(), status?.parseStatusPayload(input) ?? {}));
    } catch (error) {
      // The client draws nothing for a command that fails.
      this.print(offLabel(messageOf(error)));
    }
  }
}
