import { expect, test } from 'vitest';
import { nameMisses } from '../../src/hosts/claude-code/tasks/measure.ts';
import { MINUTE, NOON, reply, writeTranscript } from '../analytics/usage/transcripts.js';
import { sandbox } from '../support/sandbox.js';

/** What is said of requests that follow one of 100,000 tokens, each `[minutes after it, tokens read from the cache]`. */
function said(requests, { causes = [], after = 0 } = {}) {
  const box = sandbox();
  const rows = [[0, 0], ...requests].map(([minutes, read]) =>
    reply(`m${minutes}`, { at: NOON + minutes * MINUTE, read, write5m: 100_000 - read }),
  );
  const origin = { host: 'claude-code', session: 'session-1', transcript: writeTranscript(box, rows) };
  return nameMisses(box.runtime(), origin, { after, causes }).notice;
}

test('a costly miss is priced, with the client’s cause and what avoids it', () => {
  expect(said([[1, 0]], { causes: ['betas_changed', 'tools_changed'] })).toMatch(
    /^A cache miss cost about \$0\.3[45] \(100k tokens written again\) because the tools changed\. Connect MCP/,
  );
  expect(
    said(
      [
        [1, 0],
        [2, 0],
      ],
      { causes: ['unknown'] },
    ),
  ).toMatch(/^2 cache misses cost about \$0\.69 .* gives no cause/);
});

test('the cause of a later miss is not given for an earlier one', () => {
  expect(
    said(
      [
        [1, 0],
        [2, 90_000],
      ],
      { causes: ['effort_changed'] },
    ),
  ).not.toContain('effort');
});

test('nothing is said of a cheap miss, an expiry, or one that was told before', () => {
  expect(said([[1, 60_000]])).toBeUndefined();
  expect(said([[6, 0]])).toBeUndefined();
  expect(said([[1, 0]], { after: NOON + MINUTE })).toBeUndefined();
});
