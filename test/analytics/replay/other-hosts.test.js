import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { previewerFor } from '../../../src/analytics/replay/recorded-result.ts';
import { HOSTS } from '../../../src/entry/tables/hosts.ts';
import { sandbox } from '../../support/sandbox.js';
import { jsonLines } from '../usage/transcripts.js';

const LOG = readFileSync(new URL('../../../bench/corpus/pytest-v-fail/output.txt', import.meta.url), 'utf8');

test.each([
  ['codex', 'exec_command', 'mcp__docs__read'],
  ['copilot', 'bash', 'grep'],
  ['gemini', 'grep_search', 'web_fetch'],
  ['openclaw', 'web_fetch', 'grep'],
  ['opencode', 'webfetch', 'websearch'],
  ['pi', 'grep', 'mcp__docs__read'],
])('a replay of %s credits a preview of %s, and none of %s, which is left alone there', async (host, ...names) => {
  const preview = previewerFor(sandbox().runtime(), (await HOSTS[host].transcript()).reader);
  const previews = names.map((name) =>
    preview({ id: 'c1', name, input: {}, kind: 'shell', command: 'pytest -v' }, { callId: 'c1', text: LOG }),
  );
  expect(previews).toEqual([expect.objectContaining({ text: expect.stringMatching(/^\[spillway /) }), undefined]);
});

/** One long log, which 60 requests then carry. */
function withCodexSession() {
  const box = sandbox();
  const request = (at) => ({
    type: 'token_usage_record',
    payload: {
      model: 'gpt-5',
      usage: { input_tokens: at ? 30_000 : 10_000, cached_input_tokens: at > 1 ? 29_000 : 0, output_tokens: 10 },
    },
  });
  const item = (payload) => ({ type: 'response_item', payload: { call_id: 'c1', ...payload } });
  const rows = [
    { type: 'session_meta', payload: { id: 's1' } },
    item({ type: 'function_call', name: 'exec_command', arguments: '{"cmd":"pytest -v"}' }),
    request(0),
    item({ type: 'function_call_output', output: LOG }),
    ...Array.from({ length: 60 }, (_, at) => request(at + 1)),
  ];
  box.write(
    join(box.env.HOME, '.codex/sessions/rollout-1.jsonl'),
    jsonLines(rows.map((row, at) => ({ timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, at)).toISOString(), ...row }))),
  );
  return box;
}

test.each(['advise', 'replay'])(
  '%s says that a saving on Codex needs direct tools, and promises no sweep',
  async (name) => {
    const { stdout } = await withCodexSession().cli([name, '--host', 'codex']);
    expect(stdout).toContain('spillway install codex');
    expect(stdout).toContain('code mode, where nothing is saved');
    expect(stdout).not.toMatch(/thinking|sweep|ping|summar/);
  },
);
