import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { storedSessions } from '../../src/artifacts/stored-sessions.ts';
import { DAY_MS } from '../../src/core/time.ts';
import { respond } from '../../src/entry/stages/respond.ts';
import { registerWithOpenClaw } from '../../src/hosts/openclaw/plugin.ts';
import { sessionFolder } from '../../src/store/layout.ts';
import { fakeOpenClaw } from '../support/fake-openclaw.js';
import { sandbox } from '../support/sandbox.js';

// Node 20 has no SQLite, so here the database is a list of ids. test/hosts/openclaw reads the real one.
vi.mock('../../src/hosts/kit/sqlite.ts', async () => {
  const { readFileSync } = await import('node:fs');
  return { query: (path) => JSON.parse(readFileSync(path, 'utf8')).map((id) => ({ id })) };
});

function open(config) {
  const box = sandbox();
  const register = (api, modules) => registerWithOpenClaw(api, respond, box.env, modules);
  const { hooks } = fakeOpenClaw(register, { workspace: box.project, config });
  const keeps = (ids, agent = 'main') =>
    box.write(join(box.project, 'agents', agent, 'agent/openclaw-agent.sqlite'), JSON.stringify(ids));
  const run = (sessionId, more) =>
    hooks.model_call_started({ runId: crypto.randomUUID() }, { agentId: 'main', sessionId, ...more });
  const standings = () =>
    Object.fromEntries(
      storedSessions({ ...box.runtime(), now: () => Date.now() + 99 * DAY_MS }).map(({ session, own }) => [
        session,
        own,
      ]),
    );
  return { box, hooks, keeps, run, standings };
}

test('a session stays while its agent’s database holds it, and one that was never seen there keeps the limits', async () => {
  const { keeps, run, standings } = open();
  keeps(['idle', 'nightly']);
  keeps(['theirs'], 'work');
  await run('theirs', { agentId: 'work' });
  for (const id of ['idle', 'nightly', 'elsewhere']) await run(id);
  expect(standings().nightly).toBe('resumable');
  keeps(['idle']);
  await run('idle');
  expect(standings()).toEqual({ idle: 'resumable', theirs: 'resumable', nightly: 'gone', elsewhere: 'unknown' });
});

test.each([
  ['is deleted', 'agent:main:main', 'deleted', false],
  ['is incognito', 'agent:main:dashboard:incognito-1', 'shutdown', false],
  ['outlasts the Gateway', 'agent:main:main', 'shutdown', true],
])('at the end of a session that %s', async (_name, sessionKey, reason, stays) => {
  const { box, hooks, keeps, run } = open();
  keeps(sessionKey.includes('incognito') ? [] : ['one']);
  await run('one', { sessionKey });
  expect(existsSync(sessionFolder(box.home, 'one'))).toBe(true);
  await hooks.session_end({ reason }, { sessionId: 'one', sessionKey });
  expect(existsSync(sessionFolder(box.home, 'one'))).toBe(stays);
});

test.each([
  ['sessions.json', 'openclaw-agent.sqlite'],
  ['chats.json', 'chats.main.sqlite'],
  ['all.sqlite', 'all.sqlite'],
])('with session.store at %s, the sessions are looked for in %s', async (store, database) => {
  const config = {};
  const { box, run, standings } = open(config);
  config.session = { store: join(box.root, 'elsewhere', store) };
  box.write(join(box.root, 'elsewhere', database), '["one"]');
  await run('one');
  expect(standings()).toEqual({ one: 'resumable' });
});
