import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/config/schema.ts';
import { newToolHistory, noteToolUse, toolsToDefer } from '../../src/prompt-cache/defer-tools.ts';
import { withFirstLoad } from '../../src/prompt-cache/tool-history.ts';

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
  const usage = (cacheRead) => ({ input: 0, cacheRead, cacheWrite5m: 90_000 - cacheRead, cacheWrite1h: 0 });
  const search = { startedAt: 0, usage: usage(0), reply: { calls: [{ name: 'ToolSearch' }] } };
  const host = { loadTool: 'ToolSearch', hostVersion: '2.1.358' };
  const after = (load) =>
    withFirstLoad(newToolHistory(), [search, { startedAt: 1000, usage: usage(12_000), ...load }], host);
  expect(withFirstLoad(newToolHistory(), [search], host)).toBeUndefined();
  expect(deferred(after({}))).toEqual([]);
  expect(deferred(after({}), { hostVersion: '2.1.359' })).toEqual(TOOLS);
  expect(deferred(after({ startedAt: DAY }))).toEqual(TOOLS);
  expect(deferred(after({ opensContext: true }))).toEqual(TOOLS);
  expect(deferred(after({ usage: usage(89_000) }))).toEqual(TOOLS);
});
