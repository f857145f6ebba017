import { expect, test } from 'vitest';
import { noisyLog } from '../../support/claude-code.js';
import { drive } from './drive.js';

const SANDBOX = { enabled: true, enableWeakerNestedSandbox: true, filesystem: { denyRead: ['~/'] } };
const id = { from: '\\[spillway (\\w+):' };
const fetch = (input) => ({ tool: 'mcp__spillway__fetch', input });
const scenario = {
  files: { 'run.log': noisyLog(900) },
  steps: [
    { tool: 'Bash', input: { command: 'cat run.log' } },
    fetch({ id, lines: '300-301' }),
    fetch({ id, grep: 'customer 2100$' }),
    fetch({ query: 'settleInvoice' }),
  ],
};

// The scripted model cannot play the classifier, so a call that went to it would fail, or show as a side request.
test.each([
  ['in plan mode', { permissionMode: 'plan', settings: { useAutoModeDuringPlan: false } }],
  ['in auto mode', { permissionMode: 'auto' }],
  ['in a sandbox that hides the home', { settings: { sandbox: SANDBOX } }],
])('the model fetches lines, greps and searches unasked %s', async (_where, more) => {
  const { toolResults, requests, permissionPrompts } = await drive({ ...scenario, ...more });
  const [preview, lines, grep, search] = toolResults.map(({ seen }) => seen);
  expect(preview).toMatch(/^\[spillway .*More: mcp__spillway__fetch\]/);
  expect(lines).toContain('ok 300 - totals the cart for customer 2093\nok 301');
  expect(grep).toContain('301: ok 301');
  expect(search).toContain('ledger drifted');
  expect(permissionPrompts).toEqual([]);
  expect(requests.map(({ lane }) => lane)).toEqual(Array(5).fill('main'));
});

test('nothing is hidden where the user has denied every way back', async () => {
  const deny = ['mcp__spillway', 'Read(~/.spillway/**)', 'Bash(spillway:*)'];
  const { toolResults } = await drive({
    files: { 'run.log': noisyLog(500) },
    settings: { permissions: { deny } },
    steps: scenario.steps.slice(0, 1),
  });
  expect(toolResults[0].seen).toContain(noisyLog(500).trim());
});

test('the model gets an answer whole, asks for one failure or a folded range, and refuses a preview', async () => {
  const rows = Array.from({ length: 700 }, (_, at) => `row ${at},${at * 7}`).join('\n');
  const steps = [
    { tool: 'Bash', input: { command: 'cat run.log' } },
    fetch({ id, failure: 'ledger' }),
    fetch({ id, lines: '1-900', fold: true }),
    { tool: 'Bash', input: { command: 'cat rows.csv' } },
    { tool: 'Bash', input: { command: 'echo spillway:whole; cat short.log' } },
  ];
  const files = { ...scenario.files, 'rows.csv': rows, 'short.log': noisyLog(600) };
  const { toolResults } = await drive({ files, steps });
  const [, failure, folded, answer, refused] = toolResults.map(({ seen }) => seen);
  for (const fetched of [failure, folded]) {
    expect(fetched).toContain('ledger drifted');
    expect(fetched).not.toContain('totals the cart');
  }
  expect(answer).toContain(rows);
  expect(refused).toContain(noisyLog(600).trim());
});
