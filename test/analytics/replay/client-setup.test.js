import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clientSetup } from '../../../src/hosts/claude-code/transcript/client-setup.ts';
import { sandbox } from '../../support/sandbox.js';

const USUAL = { compactsAt: 367_000, isWindowChosen: false, isLifetimeChosen: false, suggests: true, recaps: true };
const WINDOW = 'CLAUDE_CODE_AUTO_COMPACT_WINDOW';
const NEVER = { compactsAt: Number.POSITIVE_INFINITY, isWindowChosen: true, idleSummary: undefined };

test.each([
  [{}, '{ "torn', USUAL],
  [{ [WINDOW]: '233000' }, '{ "autoCompactWindow": 500000 }', { compactsAt: 200_000, isWindowChosen: true }],
  [{ [WINDOW]: '5000' }, '', { compactsAt: 67_000 }],
  [{ [WINDOW]: 'large' }, '', USUAL],
  [{ DISABLE_AUTO_COMPACT: '1' }, '', NEVER],
  [{}, '\ufeff{\r\n  "autoCompactEnabled": false,\r\n}', NEVER],
  [
    { FORCE_PROMPT_CACHING_5M: '1' },
    '{ "promptCacheTtl": "1h" }',
    { cacheLifetimeMs: 300_000, isLifetimeChosen: true },
  ],
  [{ ENABLE_PROMPT_CACHING_1H: '1' }, '', { cacheLifetimeMs: 3_600_000 }],
  [{ CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: '0' }, '', { suggests: false, recaps: true }],
  [
    { [WINDOW]: '233000', SPILLWAY_WINDOW: '233000', CLAUDE_CODE_PROMPT_CACHE_TTL: '1h', SPILLWAY_LIFETIME: '1h' },
    '',
    USUAL,
  ],
])('the variables %j and the settings %j give %j', (variables, settings, expected) => {
  const box = sandbox();
  box.write(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), settings);
  expect(clientSetup({ ...box.env, ...variables }, box.project)).toMatchObject(expected);
});
