import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { noteParent } from '../../src/artifacts/lineage.ts';
import { writeSummary } from '../../src/compression/summaries/summaries.ts';
import { deleteMemory, listMemories } from '../../src/memory/memories.ts';
import { handle } from '../../src/memory/on/prompt.ts';
import { saveMemory } from '../../src/memory/save-memory.ts';
import { faultsSince } from '../../src/store/faults.ts';
import { cacheFolder, sessionFolder } from '../../src/store/layout.ts';
import { namespaceFolder } from '../../src/store/namespace.ts';
import { sessionIn } from '../support/prompting.js';
import { sandbox } from '../support/sandbox.js';

const STRIPE = { key: 'payments', content: 'Stripe webhooks arrive twice; dedupe on the event id.' };
const RELATED = 'Why is this Stripe webhook handled twice?';

const offered = (runtime, text, session = 'session-a') =>
  handle({ text, origin: { session }, can: {} }, runtime, 10_000)
    .map((contribution) => contribution.text ?? '')
    .join('');

test.each([
  ['test-cmd', 'Run tests with make check', 'how do I run the tests?', 'how do I sort a list?'],
  ['db', 'We use Postgres 16', 'which database do we use?', 'which sort should I use?'],
  ['deploy-rules', 'Never deploy on Fridays', 'can you deploy this to production now?', 'never mind, carry on'],
  ['payments', 'Payments go through Stripe', 'help me with the payment integration', 'go through this file'],
  [
    'note',
    'The staging database listens on 6543',
    'which port does the staging database use?',
    'which loop does this function use?',
  ],
  ['部署', '数据库迁移必须先备份', '如何进行数据库迁移？', '如何使用这个函数？'],
  [
    'nota',
    'Los pagos con tarjeta pasan por la pasarela',
    '¿cómo funcionan los pagos con tarjeta?',
    'ordena los nombres por la fecha',
  ],
])('the only memory, %s, comes for a related prompt and not for another', (key, content, related, unrelated) => {
  const runtime = sandbox().runtime();
  saveMemory(runtime, { key, content });
  expect(offered(runtime, unrelated)).toBe('');
  expect(offered(runtime, related)).toContain(content);
});

test('a memory comes once to a context, and again when it has changed', () => {
  const runtime = sandbox().runtime();
  saveMemory(runtime, STRIPE);
  expect(offered(runtime, RELATED)).toContain(STRIPE.content);
  expect(offered(runtime, RELATED)).toBe('');
  saveMemory(runtime, { ...STRIPE, content: 'Stripe webhooks are now deduped by the gateway.' });
  expect(offered(runtime, RELATED)).toContain('by the gateway');
});

test('an archived memory is not injected', () => {
  const runtime = sandbox().runtime();
  saveMemory(runtime, { ...STRIPE, priority: 'archive' });
  expect(offered(runtime, RELATED)).toBe('');
});

test('the packed copy of many memories follows a save and a delete, and survives damage', () => {
  const box = sandbox();
  const runtime = box.runtime();
  const settle = () => utimesSync(join(namespaceFolder(runtime), 'memories'), 1000, 1000);
  for (let at = 0; at < 30; at++) saveMemory(runtime, { key: `filler-${at}`, content: 'Nothing of note.' });
  settle();
  expect(offered(runtime, RELATED, 'first')).toBe('');
  saveMemory(runtime, STRIPE);
  settle();
  expect(offered(runtime, RELATED, 'second')).toContain(STRIPE.content);
  const [pack] = readdirSync(join(cacheFolder(box.home), 'memories'));
  box.write(join(cacheFolder(box.home), 'memories', pack), '{"version":1,"changedAt":1000000,"memories":[null]}');
  expect(offered(runtime, RELATED, 'third')).toContain(STRIPE.content);
  deleteMemory(runtime, STRIPE.key);
  expect(box.storedText()).not.toContain('Stripe');
});

test('critical memories open every context, and are not repeated in one', async () => {
  const box = sandbox();
  saveMemory(box.runtime(), { ...STRIPE, priority: 'critical' });
  saveMemory(box.runtime(), { key: 'other', content: 'An ordinary fact.' });
  const session = sessionIn(box);
  const opening = await session.start('startup');
  expect(opening).toContain(STRIPE.content);
  expect(opening).not.toContain('ordinary');
  expect(await session.prompt(RELATED)).toBe('');
  expect(await session.start('resume')).toBe('');
  expect(await session.start('compact')).toContain(opening);
});

test('a critical memory past the host’s cap is named, not cut', async () => {
  const box = sandbox();
  saveMemory(box.runtime(), { key: 'handbook', content: 'A long rule. '.repeat(1000), priority: 'critical' });
  expect(await sessionIn(box).start('startup')).toBe(
    '[No room for 1 critical: handbook. Read with: spillway memory get KEY]',
  );
});

test('saving saves no tokens, and an injection is charged', async () => {
  const box = sandbox();
  const saved = async () => JSON.parse((await box.cli(['stats', '--json'])).stdout).saved_tokens;
  await box.cli(['memory', 'save', STRIPE.key, STRIPE.content]);
  expect(await saved()).toBe(0);
  await sessionIn(box).prompt(RELATED);
  expect(await saved()).toBeLessThan(0);
});

test('when an injection cannot be noted, nothing is injected and the fault is kept', async () => {
  const box = sandbox();
  saveMemory(box.runtime(), STRIPE);
  mkdirSync(join(sessionFolder(box.home, 'session-a'), 'injected.jsonl'), { recursive: true });
  expect(await sessionIn(box).prompt(RELATED)).toBe('');
  expect(faultsSince(box.home, 0)).toMatchObject([{ place: 'memory/on/prompt' }]);
});

test('a damaged memory hides no other', () => {
  const box = sandbox();
  saveMemory(box.runtime(), STRIPE);
  box.write(join(namespaceFolder(box.runtime()), 'memories', 'broken.json'), '{"version":');
  expect(offered(box.runtime(), RELATED)).toContain(STRIPE.content);
  expect(faultsSince(box.home, 0)[0].cause).toContain('broken.json');
});

test('“remember that” is saved only when switched on, once, and with its secrets masked', () => {
  const box = sandbox();
  const request = 'Remember that staging is at postgres://app:canary-7@db.invalid/x\n\nNow fix the build.';
  offered(box.runtime(), request);
  expect(listMemories(box.runtime())).toEqual([]);
  const runtime = box.runtime({ autoSaveMemories: true });
  for (const prompt of [request, request, 'remember that bug we had?', 'I remember that it worked'])
    offered(runtime, prompt);
  expect(listMemories(runtime)).toMatchObject([{ content: expect.stringMatching(/^staging is at \S+.*invalid\/x$/) }]);
  expect(box.storedText()).not.toContain('canary');
});

describe('another session’s summary', () => {
  function withSummaries() {
    const box = sandbox();
    const runtime = box.runtime();
    const texts = {
      monday: 'User: fix the failing build.\nDecided: retry uploads with exponential backoff and jitter.',
      tuesday: 'User: review PR #7542, on currency rounding.\nIt is safe to merge.',
      wednesday: 'Open: the importer skips its last row.',
    };
    for (const [at, [id, text]] of Object.entries(texts).entries())
      writeSummary(runtime, {
        version: 1,
        id,
        scope: 'session',
        title: 'Work',
        text,
        at,
        originalTokens: 900,
        tokens: 20,
      });
    return { box, runtime };
  }

  test.each([
    ['what did we decide about uploads?', 'monday'],
    ['remind me what you said of currency rounding in PR 7542', 'tuesday'],
    ['where did we leave off?', 'wednesday'],
    ['Wo waren wir stehengeblieben?', 'wednesday'],
    ['where did we leave off with #7542?', 'tuesday'],
  ])('comes for %j', (prompt, id) => {
    expect(offered(withSummaries().runtime, prompt).match(/summary:\w+/g)).toEqual([`summary:${id}`]);
  });

  test.each([
    'fix the failing build',
    'tune the upload retry backoff and jitter',
    'review PR #7360, on currency rounding',
    'what did we decide about currency rounding in #7360?',
    'uploads broke yesterday, so retry them with exponential backoff',
  ])('does not come for %j', (prompt) => {
    expect(offered(withSummaries().runtime, prompt)).toBe('');
  });

  test('is not what "left off" means in a session with a history, unless the prompt names the last session', async () => {
    const { box, runtime } = withSummaries();
    offered(runtime, 'Fix the typo.');
    expect(offered(runtime, 'Continue where you left off.')).toBe('');
    expect(offered(runtime, 'Now pick up from the last session.')).toContain('summary:wednesday');
    noteParent(box.home, 'fresh', 'session-a');
    expect(offered(runtime, 'Continue where you left off.', 'fresh')).toBe('');
    const resumed = sessionIn(box, 'forked');
    await resumed.start('resume');
    expect(await resumed.prompt('Continue where you left off.')).toBe('');
  });

  test('nor where only the transcript shows that history', async () => {
    const { box } = withSummaries();
    const row = { type: 'assistant', uuid: 'a', message: { id: 'm', content: [{ type: 'text', text: 'On it.' }] } };
    const transcript_path = box.write(join(box.root, 'own.jsonl'), `${JSON.stringify(row)}\n`);
    const payload = { hook_event_name: 'UserPromptSubmit', cwd: box.project, prompt: 'Where did we leave off?' };
    const sent = async (more) => (await box.hook('claude-code', { ...payload, ...more })).stdout;
    expect(await sent({ session_id: 'old', transcript_path })).toBe('');
    expect(await sent({ session_id: 'new' })).toContain('summary:wednesday');
  });
});
