import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';

/** Checks that the transcripts of a played session give its usage, can be replayed, and confirm what was shortened. */
export async function expectTranscriptsRead(host, { home, project, unconfirmed = 0 }, node = process.execPath) {
  const report = async (...args) => {
    const options = { cwd: project, env: { HOME: home }, extendEnv: false };
    return JSON.parse((await execa(node, [join(PLUGIN, 'dist/cli.cjs'), ...args, '--json'], options)).stdout);
  };
  const { totals, skipped } = await report('usage', 'daily', '--host', host);
  const replay = await report('replay', '--host', host);
  const stats = await report('stats', '--verify');
  expect(skipped).toMatchObject({ damagedLines: 0, unreadableFiles: 0 });
  // The scripted model reports ten tokens of output for each reply.
  expect(replay.requests).toBeGreaterThan(5);
  expect(totals.outputTokens).toBe(10 * replay.requests);
  expect(stats.bill).toMatchObject({ confirmed: stats.shortened - unconfirmed, dropped: 0 });
  expect(stats.shortened).toBeGreaterThan(0);
}
