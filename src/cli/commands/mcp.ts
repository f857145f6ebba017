import { Command } from 'clipanion';
import { GROUPS, SpillwayCommand } from '../command.ts';

export class McpCommand extends SpillwayCommand {
  static override paths = [['mcp']];
  static override usage = Command.Usage({
    category: GROUPS.hosts,
    description: 'Serve stored outputs, savings and budget over MCP',
    details:
      'Speaks the Model Context Protocol on standard input and output, runs no commands, and ends with its input.',
    examples: [['Add it to Claude Code', 'claude mcp add spillway -- $0 mcp']],
  });

  async execute(): Promise<void> {
    const { serve } = await import('../mcp/server.ts');
    await serve(this.context.stdin, this.context.stdout, () => this.openRuntime());
  }
}
