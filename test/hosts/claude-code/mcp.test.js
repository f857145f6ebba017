import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { idIn, noisyLog } from '../../support/claude-code.js';
import { drive } from './drive.js';

test('the model searches a shortened output through the server, and the savings charge for it', async () => {
  const server = { command: process.execPath, args: [join(PLUGIN, 'dist/cli.cjs'), 'mcp'] };
  const { toolResults, exitCode } = await drive({
    files: { 'test.log': noisyLog(500), 'run-tests.sh': 'cat test.log' },
    settings: { permissions: { allow: ['Bash', 'mcp__spillway'] } },
    args: ['--mcp-config', JSON.stringify({ mcpServers: { spillway: server } })],
    steps: [
      { tool: 'Bash', input: { command: 'sh run-tests.sh' } },
      { tool: 'mcp__spillway__search', input: { query: 'customer 861' } },
      { tool: 'mcp__spillway__show', input: { id: '../../project/test.log' } },
      { tool: 'mcp__spillway__budget', input: {} },
      { tool: 'mcp__spillway__savings', input: { since: '1h' } },
      { text: 'done' },
    ],
  });
  const [preview, found, refused, budget, savings] = toolResults;
  expect(preview.seen).not.toContain('customer 861');
  expect(found.seen).toContain('ok 124 - totals the cart for customer 861');
  expect(refused).toMatchObject({ isError: true, seen: expect.stringContaining('not an artifact id') });
  expect(JSON.parse(budget.seen).used.billable).toBeGreaterThan(0);
  expect(JSON.parse(savings.seen)).toMatchObject({ shortened: 1, bill: { confirmed: 1 } });
  expect(JSON.parse(savings.seen).fetch_backs).toBeGreaterThan(0);
  expect(exitCode).toBe(0);
});

test('a result arrives whole if the client would send it whole, and otherwise as an outline of all of it', async () => {
  const server = { command: 'node', args: [fileURLToPath(new URL('bulk-server.mjs', import.meta.url))] };
  const call = (tool, lines) => ({ tool: `mcp__bulk__${tool}`, input: { lines } });
  const { toolResults, cli } = await drive({
    settings: { permissions: { allow: ['mcp__bulk'] } },
    args: ['--mcp-config', JSON.stringify({ mcpServers: { bulk: server } })],
    steps: [
      call('dump', 1100),
      call('roomy', 1800),
      call('dump', 1800),
      call('structured', 1800),
      call('structured', 9000),
    ],
  });
  const [small, declared, ...cut] = toolResults.map(({ seen }) => seen);
  expect([small.trim(), declared.trim()]).toEqual([noisyLog(1100).trim(), noisyLog(1800).trim()]);
  for (const [at, lines] of [1800, 1800, 9000].entries()) {
    expect(cut[at]).toContain('Error: ledger drifted');
    expect((await cli(['show', idIn(cut[at]), '--raw'])).stdout).toBe(noisyLog(lines));
  }
});
