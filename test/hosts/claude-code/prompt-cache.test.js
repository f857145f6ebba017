import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/build-bundles.mjs';
import { PLUGIN } from '../../support/build-plugin.js';
import { sandbox } from '../../support/sandbox.js';
import { drive } from './drive.js';

const BILLED = { billing: { prices: { read: 0.05 } }, virtualClock: true, strictThinking: true };
const DONE = { thinkingTokens: 100, text: 'Done.' };
const replies = (count) => Array(count).fill(DONE);
const usage = ({ billed }) => billed.usage;
const main = ({ requests }) => requests.filter(({ lane }) => lane === 'main');
const count = (text, part) => text.split(part).length - 1;

const REST = {
  billing: 'Use it for invoices, receipts, refunds and anything else about money.',
  shipping: 'Use it for customs declarations, Incoterms and tariff codes of parcels.',
  house: 'Use it for anything that touches the way in which this project is laid out.',
  auditor: 'Use it to have the ledgers reconciled against the statements of the bank.',
  later: 'Use it for whatever was installed only yesterday, and has had no chance.',
};
const define = (path, name) =>
  `mkdir -p $(dirname ${path}); printf -- '---\\nname: ${name}\\ndescription: Knows ${name}. ${REST[name]}\\n---\\nBody.' > ${path}`;
const DEFINED = [
  define('$HOME/.claude/skills/billing/SKILL.md', 'billing'),
  define('$HOME/.claude/skills/shipping/SKILL.md', 'shipping'),
  define('$HOME/.claude/agents/auditor.md', 'auditor'),
  define('.claude/skills/house/SKILL.md', 'house'),
].join('\n');
const HISTORY = '$HOME/.spillway/cache/tools-claude-code.json';
/** Takes 10^10 ms, or 115 days, off each time in the history. */
const WEEKS_PASS = {
  bash: `node -e 'f=process.argv[1];fs.writeFileSync(f,fs.readFileSync(f,"utf8").replace(/\\d{13}/g,(at)=>at-1e10))' ${HISTORY}`,
};
const wholeIn = (text) => Object.keys(REST).filter((name) => text.includes(REST[name]));

test('what goes unused for two weeks is listed briefly, costs less, and is recalled once by a prompt', async () => {
  const task = (prompt) => ({ tool: 'Agent', input: { description: 'Help', prompt, run_in_background: false } });
  const run = await drive({
    ...BILLED,
    setup: DEFINED,
    prompt: [
      'Hello',
      '/billing',
      WEEKS_PASS,
      { bash: define('$HOME/.claude/skills/later/SKILL.md', 'later') },
      { restart: true },
      '/clear',
      'Hello',
      'Which tariff codes go on the customs declaration?',
      { restart: true },
      'And the tariff codes for customs in Norway?',
      '/clear',
      'Which Incoterms do our parcels use?',
    ],
    steps: [...replies(2), task('BRANCH-1'), task('BRANCH-2 Find the Incoterms for the parcels'), ...replies(4)],
    branches: { 'BRANCH-1': [DONE], 'BRANCH-2': [DONE] },
  });
  const [first, , brief, , , recalled, resumed, matching] = run.sent;
  expect(wholeIn(first)).toEqual(['billing', 'shipping', 'house', 'auditor']);
  expect(wholeIn(brief)).toEqual(['billing', 'house', 'later']);
  expect(brief).toContain('- shipping: Knows shipping. […]\n');
  expect([recalled, resumed, matching].map((text) => count(text, REST.shipping))).toEqual([1, 1, 1]);
  const inBranch = (name) => JSON.stringify(run.requests.find(({ lane }) => lane === name).body);
  expect([inBranch('BRANCH-1'), inBranch('BRANCH-2')].map((text) => text.includes(REST.shipping))).toEqual([
    false,
    true,
  ]);

  const size = (request) => usage(request).cache_read_input_tokens + usage(request).cache_creation_input_tokens;
  const requests = main(run);
  expect(size(requests[0]) - size(requests[2])).toBeGreaterThan(1500);
  expect(usage(requests[6]).cache_read_input_tokens).toBe(size(requests[5]));
  expect(run.requests.map(({ lane }) => lane)).not.toContain('rejected');
  const { bill } = JSON.parse((await run.cli(['stats', '--verify', '--json'])).stdout);
  expect(bill.saved_usd_by_lever.brief_listings).toBeGreaterThan(0);
});

const EARLIER_RELEASE = 'cba3fe5';
const hasHistory = !(await execa({ cwd: ROOT, reject: false })`git cat-file -e ${EARLIER_RELEASE}`).failed;

test.skipIf(!hasHistory)('an upgrade changes no listing, whether it is whole from 0.2.0 or brief', async () => {
  const { root } = sandbox();
  await execa({ cwd: ROOT })`git archive ${EARLIER_RELEASE} hooks`.pipe`tar -x -C ${root}`;
  const [plugin, fresh] = [join(root, 'hooks'), join(root, 'fresh')];
  cpSync(PLUGIN, fresh, { recursive: true });
  const history = { version: 2, lastUsedAt: {}, listedSince: { 'skill shipping': 0 } };
  const run = await drive({
    ...BILLED,
    pluginDir: plugin,
    setup: DEFINED,
    prompt: [
      'Hello',
      { bash: `cp -r ${fresh}/. ${plugin}; echo '${JSON.stringify(history)}' > ${HISTORY}` },
      { restart: true },
      'Again',
      '/clear',
      'Hello',
      WEEKS_PASS,
      {
        bash: `sed -i 's/"version": "[^"]*"/"version": "99.0.0"/' ${plugin}/.claude-plugin/plugin.json; echo '//' >> ${plugin}/dist/mod.js`,
      },
      { restart: true },
      'Again',
    ],
    steps: replies(4),
  });
  expect(run.sent.map((text) => text.includes(REST.shipping))).toEqual([true, true, false, false]);
  expect([1, 3].map((at) => usage(run.requests[at]).cache_creation_input_tokens < 1000)).toEqual([true, true]);
});

const afterPauses = (...seconds) => ['Start', ...seconds.flatMap((gapSeconds) => [{ gapSeconds }, 'Go on'])];
const lifetimes = (run) => main(run).map(({ body }) => (JSON.stringify(body).includes('"ttl":"1h"') ? '1h' : '5m'));

test('the third expiry that the hour would have prevented moves one session to it, and lowers its bill', async () => {
  const prompt = afterPauses(600, 4000, 600, 100, 600, 600, 600, 600);
  const steps = replies(11);
  const [ours, chosen] = await Promise.all([
    drive({ ...BILLED, steps, prompt: [...prompt, { restart: true }, 'Back', '/clear', 'New'] }),
    drive({ ...BILLED, steps, prompt, settings: { promptCacheTtl: '5m' } }),
  ]);
  expect(lifetimes(ours).join(' ')).toBe('5m 5m 5m 5m 5m 1h 1h 1h 1h 1h 5m');
  expect(new Set(lifetimes(chosen))).toEqual(new Set(['5m']));
  const cost = (run) =>
    main(run)
      .slice(0, 9)
      .reduce((sum, { billed }) => sum + billed.cost, 0);
  expect(cost(ours)).toBeLessThan(0.75 * cost(chosen));
});

test('a subagent on Haiku 4.5 is sent no ping, and its parent still is', async () => {
  // Enough work for the budget to allow a ping on each thread.
  const thinking = Array(24).fill({ thinkingTokens: 4000, tool: 'Bash', input: { command: 'echo on' } });
  const slow = { tool: 'Bash', input: { command: 'echo built' }, seconds: 400 };
  const task = { description: 'Build', prompt: 'BRANCH-1', model: 'haiku', run_in_background: false };
  const run = await drive({
    ...BILLED,
    env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'claude-haiku-4-5' },
    steps: [...thinking, { tool: 'Agent', input: task }, DONE],
    branches: { 'BRANCH-1': [...thinking, slow, DONE] },
  });
  const pinged = run.requests.filter(({ body }) => body.max_tokens === 1).map(({ body }) => body.model);
  expect(pinged).toEqual([run.requests[0].body.model]);
});
