import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Option } from 'clipanion';
import { serversReach } from '../caller.ts';
import { pluginRoot, SpillwayCommand, usageOf } from '../command.ts';

export class HookCommand extends SpillwayCommand {
  static override usage = usageOf('hook', {
    description: 'Answer one hook payload on stdin',
    details: 'It always exits 0, and prints nothing when the host should carry on. `spillway doctor` shows any fault.',
    examples: [['Replay a saved payload', '$0 hook claude-code < payload.json']],
  });

  host = Option.String({ name: 'host' });

  async execute(): Promise<void> {
    spawnSync(process.execPath, [join(pluginRoot(), 'dist', 'hook.cjs'), this.host], { stdio: 'inherit' });
  }
}

export class McpCommand extends SpillwayCommand {
  static override usage = usageOf('mcp', {
    description: 'Serve stored outputs, savings and budget over MCP',
    details:
      'Speaks the Model Context Protocol on standard input and output, runs no commands, and ends with its input.',
    examples: [['Add it to Claude Code', 'claude mcp add spillway -- $0 mcp']],
  });

  everywhere = Option.Boolean('--everywhere', false, { description: 'Let the client search every session’s outputs.' });

  async execute(): Promise<void> {
    const { serve } = await import('../mcp/server.ts');
    const reachOf = this.everywhere ? () => undefined : serversReach;
    await serve(this.context.stdin, this.context.stdout, () => this.withReader(this.openRuntime()), reachOf);
  }
}
