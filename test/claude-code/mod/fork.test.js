import { expect, test, vi } from 'vitest';
import { findCheckpoint } from '../../../src/compression/checkpoint/store.ts';
import { user, writeTranscript } from '../../compression/transcript.js';
import { fakeClient } from '../../support/fake-engine.js';
import { sandbox } from '../../support/sandbox.js';

async function compacting(fork, summarise = async () => ({ messages: [] })) {
  const box = sandbox({ SPILLWAY_CHECKPOINTS_FORK: 'always' });
  const transcript = writeTranscript(box, 'session-one', [user('Never push to main.')]);
  const client = await fakeClient(box, { transcript });
  client.$.model.fork = vi.fn(fork);
  const done = client.fire('session.compact', { trigger: 'manual', messages: [] }, summarise);
  return { client, done, header: () => findCheckpoint(box.runtime()).header };
}

test('a fork that never answers is shown, cancelled at its deadline, and named as the reason', async () => {
  const { client, done, header } = await compacting(() => new Promise(() => {}));
  await vi.waitFor(() => expect(client.statusLine).toContain('A fork is writing'), 20_000);
  const [, { signal }] = client.$.model.fork.mock.calls[0];
  await client.$.clock.advance(44_000);
  expect(signal.aborted).toBe(false);
  await client.$.clock.advance(1000);
  expect(await done).toEqual({ messages: [] });
  expect([signal.aborted, client.statusLine]).toEqual([true, undefined]);
  expect(header()).toMatchObject({ writer: 'model-free', fallback: 'it had not answered 45 s after the summary' });
  await client.$.clock.advance(1000);
  expect(client.logs.at(-1)).toMatch(/^[^\n]*the fork failed[^\n]*$/);
});

test('a fork that answers is not waited for any longer', async () => {
  const text = '## Rules\n- "Never push to main."\n## Manifest\nNone.';
  const { client, done, header } = await compacting(async () => ({ text }));
  await done;
  expect([header().writer, client.statusLine]).toEqual(['fork', undefined]);
});
