import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { textOf } from './rig/mock-api.mjs';

const RIG = fileURLToPath(new URL('rig/run.mjs', import.meta.url));

/** The package of each pinned client. 2.1.240 has no mods, and 2.1.310 has their first form. */
export const CLIENTS = {
  current: '@anthropic-ai/claude-code',
  earlyMods: 'claude-code-2.1.310',
  noMods: 'claude-code-2.1.240',
};

export function binaryOf(client) {
  const manifest = createRequire(import.meta.url).resolve(`${client}/package.json`);
  const platform = createRequire(manifest).resolve(`@anthropic-ai/claude-code-linux-${process.arch}/package.json`);
  return join(dirname(platform), 'claude');
}

/** Plays a scenario (see rig/README.md) with Spillway loaded, unless it sets `pluginDir: []`. */
export async function drive(scenario, client = CLIENTS.current) {
  const folder = mkdtempSync(join(tmpdir(), 'spillway-host-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [input, output] = [join(folder, 'scenario.json'), join(folder, 'result.json')];
  writeFileSync(input, JSON.stringify({ pluginDir: PLUGIN, timeoutMs: 300_000, ...scenario }));
  await execa(process.execPath, [RIG, input, '--claude', binaryOf(client), '--out', output, '--keep']);
  const result = JSON.parse(readFileSync(output, 'utf8'));
  onTestFinished(() => rmSync(result.root, { recursive: true, force: true }));
  const home = scenario.env?.SPILLWAY_HOME ?? join(result.root, 'home/.spillway');
  const env = { HOME: join(result.root, 'home'), SPILLWAY_HOME: home };
  return {
    ...result,
    home,
    /** All the message text of each request on the main lane, tool results aside. */
    sent: result.requests
      .filter(({ lane, body }) => lane === 'main' && body)
      .map(({ body }) => body.messages.map((message) => textOf(message.content)).join('\n')),
    /** Runs our CLI as the scratch user, after the session. */
    cli: (args) =>
      execa(process.execPath, [join(PLUGIN, 'dist/cli.cjs'), ...args], {
        cwd: join(result.root, 'project'),
        env,
        extendEnv: false,
        stripFinalNewline: false,
      }),
  };
}
