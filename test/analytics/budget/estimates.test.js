import { expect, test } from 'vitest';
import { estimateTask } from '../../../src/analytics/budget/estimate.ts';
import { parseTasks, planTasks } from '../../../src/analytics/budget/plan.ts';
import { taskKind } from '../../../src/analytics/budget/task-kinds.ts';
import { tokensArgument } from '../../../src/cli/arguments.ts';
import { sandbox } from '../../support/sandbox.js';
import { jsonOf } from '../usage/transcripts.js';

const BUG_FIX = taskKind('code', 'bug_fix');
const logOf = (count, tokens) =>
  Array.from({ length: count }, () => ({ category: 'code', subcategory: 'bug_fix', tokens }));

test("a bug fix starts from token-learn's figures, and says so", () => {
  expect(estimateTask(BUG_FIX, [])).toMatchObject({
    estimated_tokens: 18_000,
    recommended_budget: 28_800,
    range: { p25: 8000, median: 18_000, p75: 32_000, p95: 55_000 },
    variance: 'high',
    confidence: 0.3,
    default_source: "token-learn's published figure",
  });
});

test.each([
  ['email', 'reply', 1.15],
  ['writing', 'doc', 1.35],
  ['code', 'refactor', 1.6],
])('%s/%s gets a margin of %d', (category, subcategory, margin) => {
  const { estimated_tokens, recommended_budget } = estimateTask(taskKind(category, subcategory), []);
  expect(recommended_budget / estimated_tokens).toBeCloseTo(margin, 3);
});

test.each([
  [4, 18_000, 0.3, 'default'],
  [5, 14_000, 0.4, 'blended'],
  [15, 11_800, 0.56, 'blended'],
  [30, 8500, 0.8, 'personal'],
  [3000, 8005, 0.95, 'personal'],
])('%i logged tasks of 8,000 tokens give %i', (count, estimated_tokens, confidence, source) => {
  expect(estimateTask(BUG_FIX, logOf(count, 8000))).toMatchObject({ estimated_tokens, confidence, source });
});

test('tasks logged at once all count, and only for their own kind', async () => {
  const box = sandbox();
  await Promise.all(
    [1, 2, 3, 4, 5].map(() => jsonOf({ cli: box.spawnCli }, ['log', '-c', 'Code', '-s', 'bug-fix', '-t', '8,000'])),
  );
  expect(await jsonOf(box, ['estimate', '-c', 'code', '-s', 'bug_fix'])).toMatchObject({
    samples: 5,
    estimated_tokens: 14_000,
  });
  expect(await jsonOf(box, ['estimate', '-c', 'code', '-s', 'test'])).toMatchObject({ samples: 0 });
});

test("a kind of the user's own starts from the default for other", () => {
  expect(estimateTask(taskKind('translation', 'Résumé'), [])).toMatchObject({
    subcategory: 'résumé',
    estimated_tokens: 10_000,
  });
  expect(taskKind('other').subcategory).toBe('general');
});

test.each([
  [['cod', 'test'], 'Did you mean code?'],
  [['code', 'bugfix'], 'Did you mean bug_fix?'],
  [['code'], 'needs a subcategory: bug_fix, refactor'],
  [[''], 'Name a category'],
])('refuses the kind %j', (names, message) => {
  expect(() => taskKind(...names)).toThrow(message);
});

test('a plan keeps the order given, and passes over what does not fit', async () => {
  const tasks = [
    ['code', 'bug_fix'],
    ['code', 'feature'],
    ['email', 'reply'],
  ].map(([category, subcategory]) => ({ category, subcategory }));
  expect(await jsonOf(sandbox(), ['plan', '-b', '31000', '-t', JSON.stringify(tasks)])).toMatchObject({
    tasks: [tasks[0], tasks[2]],
    deferred: [tasks[1]],
    planned_tokens: 30_525,
    remaining: 475,
  });
});

test('with no tasks named, a plan starts with the largest kind that fits', () => {
  expect(planTasks(30_000, []).tasks.map(({ subcategory }) => subcategory)).toEqual(['bug_fix', 'message']);
  expect(planTasks(0, []).tasks).toEqual([]);
});

test('a list of tasks in another shape is refused with an example', () => {
  expect(() => parseTasks('{"category":"code"}', '--tasks')).toThrow('must be a list of tasks, such as');
});

test('token counts are read as reports print them, and doubtful ones refused', () => {
  expect(['22400', '22,400', '22.4k', '0.0224M'].map((text) => tokensArgument('-t', text, 1))).toEqual(
    Array(4).fill(22_400),
  );
  for (const text of ['22.000', '22,4', '-5', 'lots', ''])
    expect(() => tokensArgument('-t', text, 1)).toThrow(`"${text}"`);
});
