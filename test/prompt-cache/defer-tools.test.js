import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/config/schema.ts';
import { newToolHistory, noteFirstLoad, noteToolUse, toolsToDefer } from '../../src/prompt-cache/defer-tools.ts';

const DAY = 86_400_000;
const TOOLS = ['Workflow', 'ListAgents'];
const deferred = (history, { now = DAY, hostVersion = '2.1.358', ...settings } = {}) =>
  toolsToDefer(TOOLS, history, { now, hostVersion }, { ...DEFAULT_SETTINGS, ...settings });

test('a tool is deferred unless it was used in the last two weeks', () => {
  const history = noteToolUse(newToolHistory(), 'Workflow', 0);
  expect(deferred(newToolHistory())).toEqual(TOOLS);
  expect(deferred(history, { now: 13 * DAY })).toEqual(['ListAgents']);
  expect(deferred(history, { now: 14 * DAY })).toEqual(TOOLS);
  expect(deferred(history, { 'promptCache.deferTools': false })).toEqual([]);
});

test('a first load that misses a warm cache stops deferral on that version of the host', () => {
  const load = { hostVersion: '2.1.358', wasWarm: true, previousInputTokens: 90_000, cacheReadTokens: 12_000 };
  const after = (changes) => noteFirstLoad(newToolHistory(), { ...load, ...changes });
  expect(deferred(after({}))).toEqual([]);
  expect(deferred(after({}), { hostVersion: '2.1.359' })).toEqual(TOOLS);
  expect(deferred(after({ wasWarm: false }))).toEqual(TOOLS);
  expect(deferred(after({ cacheReadTokens: 89_000 }))).toEqual(TOOLS);
});
