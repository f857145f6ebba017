import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { PLUGIN } from '../../support/build-plugin.js';

const RIG = fileURLToPath(new URL('rig/run.mjs', import.meta.url));

/** The package of each pinned client. 2.1.240 has no mods, and 2.1.310 has a form of them that we do not use. */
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

/** Plays a scenario with Spillway loaded, unless it sets `pluginDir: []`. The caller removes `folder` and the result's `root`. */
export async function play(scenario, folder, client = CLIENTS.current) {
  const [input, output] = [join(folder, 'scenario.json'), join(folder, 'result.json')];
  writeFileSync(input, JSON.stringify({ pluginDir: PLUGIN, timeoutMs: 300_000, ...scenario }));
  await execa(process.execPath, [RIG, input, '--claude', binaryOf(client), '--out', output, '--keep']);
  return JSON.parse(readFileSync(output, 'utf8'));
}
