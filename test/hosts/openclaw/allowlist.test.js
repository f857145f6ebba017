import { afterAll, beforeAll, expect, test } from 'vitest';
import { estimateTokens } from '../../../src/core/token-estimate.ts';
import { FRAME, LAST_ARTIFACT } from '../support/project.js';
import { drive, exec, read } from './drive.js';

const UNATTENDED = ['--force', '--accept-capabilities'];
const commands = (run) => [
  exec(`${run} denied`, 'cat app.log'),
  exec(`${run} allowed`, 'grep -rn "value77 " big.js'),
  exec(`${run} bulky`, 'grep -h INFO app.log app.log app.log'),
];

let session;
afterAll(() => session?.remove());
beforeAll(async () => {
  session = await drive({
    tools: { exec: { mode: 'allowlist' } },
    script: [
      { openclaw: ['approvals', 'allowlist', 'add', '/usr/bin/grep'] },
      { local: 'go' },
      { openclaw: ['plugins', 'install', 'spillway', '--marketplace', '{{root}}/repository', ...UNATTENDED] },
      { local: 'go' },
      { openclaw: ['plugins', 'install', '{{plugin}}', ...UNATTENDED] },
    ],
    steps: [
      ...commands('plain'),
      { text: 'Done.' },
      ...commands('ours'),
      read('fetchBack', LAST_ARTIFACT, { offset: 1000, limit: 1 }),
    ],
  });
});

const json = async (...args) => JSON.parse((await session.cli([...args, '--json'])).stdout);

test('a denied command stays denied, and an allowed one runs unasked', () => {
  const { seen } = session;
  expect(seen['plain denied']).toContain('allowlist miss');
  expect(seen['ours denied']).toBe(seen['plain denied']);
  expect(seen['plain allowed']).toBe('77:export const value77 = 77;');
  expect(seen['ours allowed']).toBe(seen['plain allowed']);
});

test('installed from the marketplace, it shortens a result and gives it back', () => {
  expect(session.seen['ours bulky']).toMatch(FRAME);
  expect(session.seen.fetchBack).toContain('request 100 served');
});

test('the baseline is what the host sent without us', async () => {
  const { baseline_tokens } = await json('stats');
  expect(baseline_tokens / estimateTokens(session.seen['plain bulky'])).toBeCloseTo(1, 1);
});

test('the artifacts survive a reinstall from a folder', async () => {
  expect(await json('list')).toMatchObject([{ host: 'openclaw' }]);
});

test('doctor says what is off, and why', async () => {
  const details = Object.fromEntries(
    (await json('doctor', 'openclaw')).findings.map((each) => [each.topic, each.detail]),
  );
  expect(details['openclaw rewrite']).toContain('mode is allowlist in tools.exec');
  expect(details['openclaw recall']).toContain('allowConversationAccess true');
});
