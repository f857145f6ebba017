import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statusLine } from '../../../src/analytics/budget/status-line.ts';
import { parseStatusPayload } from '../../../src/hosts/claude-code/status-payload.ts';
import { reader } from '../../../src/hosts/claude-code/transcript.ts';
import { recordInLedger } from '../../../src/store/ledger.ts';
import { sandbox } from '../../support/sandbox.js';
import { MODEL, sessionScript } from '../savings/session-script.js';
import { HOUR, NOON, reply, writeTranscript } from '../usage/transcripts.js';

const PAYLOAD = {
  session_id: 'session-1',
  context_window: {
    context_window_size: 200_000,
    current_usage: {
      input_tokens: 100,
      output_tokens: 900,
      cache_creation_input_tokens: 900,
      cache_read_input_tokens: 83_000,
    },
  },
  rate_limits: {
    five_hour: { used_percentage: 23.5, resets_at: (NOON + 2.1 * HOUR) / 1000 },
    seven_day: { used_percentage: 41 },
  },
};

const lineFor = (box, payload, settings) =>
  statusLine({ ...box.runtime(settings), reader, now: () => NOON }, parseStatusPayload(JSON.stringify(payload)));

test.each([
  [{ op: 'defer', tool: 'Workflow', baseline: 10_000, returned: 0 }, ' | saved $0.17 (est.)'],
  [{ op: 'fetch-back', baseline: 0, returned: 9000 }, ' | lost $0.17 (est.)'],
  [{ op: 'recall', baseline: 0, returned: 20 }, ''],
])("shows context, window and this session's net money, if any, after %j", (entry, saved) => {
  const box = sandbox();
  const transcript = box.write(join(box.root, 'session.jsonl'), sessionScript().work(2).text());
  for (const session of ['session-1', 'another'])
    recordInLedger(
      { ...box.runtime(), now: () => 0 },
      { host: 'claude-code', session, model: MODEL, transcript },
      entry,
    );
  expect(lineFor(box, PAYLOAD)).toBe(`context 84k (42%) | 5h 24%, resets in 2h06m | week 41%${saved}`);
});

test("without the host's figures it reads the context from the transcript, and names no limit", () => {
  const box = sandbox();
  const transcript_path = writeTranscript(box, [reply('a', { at: NOON - HOUR, read: 50_000, output: 2000 })]);
  const payload = { transcript_path, context_window: { current_usage: null }, rate_limits: 'soon' };
  expect(lineFor(box, payload)).toBe('context 52k');
});

test('a part that fails does not take the line with it', () => {
  const box = sandbox();
  box.write(join(box.home, 'prices.json'), '{');
  expect(lineFor(box, { ...PAYLOAD, rate_limits: null }, { trackSavings: false })).toBe('context 84k (42%)');
});

test.each(['', '{"session_id":', '[]'])('prints a line for the input %j', async (input) => {
  expect(await sandbox().cli(['statusline'], { input })).toMatchObject({
    exitCode: 0,
    stdout: 'context 0\n',
  });
});

test('counts down to a cold cache, unless the mod does', () => {
  const box = sandbox();
  const payload = { ...PAYLOAD, prompt_cache: { expires_at: NOON / 1000 + 150 } };
  expect(lineFor(box, payload)).toMatch(/\| cache cold in 2m$/);
  box.env.SPILLWAY_MOD = '1';
  expect(lineFor(box, payload)).not.toContain('cache');
});
