import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { drive } from './drive.js';

const server = { command: 'node', args: [fileURLToPath(new URL('../claude-code/bulk-server.mjs', import.meta.url))] };

test('an MCP result of over 100,000 characters keeps the ending that OpenClaw alone would show', async () => {
  const session = await drive({
    mcp: { servers: { bulk: server } },
    tools: { toolSearch: false },
    script: [{ spillway: ['install', 'openclaw'] }, { local: 'dump it' }, { spillway: ['doctor', 'openclaw'] }],
    steps: [{ name: 'dump', tool: 'bulk__dump', input: { lines: 4000 } }, { text: 'Done.' }],
  });
  onTestFinished(session.remove);
  expect(session.seen.dump).toContain('ok 4000 - totals');
  expect(session.outcomes[2].stdout).toContain('an MCP server');
});
