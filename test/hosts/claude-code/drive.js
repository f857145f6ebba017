import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { COMMAND_HOOKS } from '../../../src/hosts/claude-code/command-hooks.ts';
import { withOurHooks } from '../../../src/hosts/kit/command-hooks/edit.ts';
import { hookCommand } from '../../../src/hosts/kit/command-hooks/listed.ts';
import { PLUGIN } from '../../support/build-plugin.js';
import { CLIENTS, play } from './play.js';
import { textOf } from './rig/mock-api.mjs';

export { binaryOf, CLIENTS } from './play.js';

/** With the command hooks that `install` adds for a client without mods. */
export function withCommandHooks(settings = {}, pluginRoot = PLUGIN) {
  const command = hookCommand(COMMAND_HOOKS, { pluginRoot });
  return JSON.parse(withOurHooks(JSON.stringify(settings), COMMAND_HOOKS.hooks, command));
}

/** Plays a scenario (see rig/README.md) with Spillway loaded, unless it sets `pluginDir: []`. An old client gets the command hooks too, unless it sets `commandHooks: false`. */
export async function drive(scenario, client = CLIENTS.current) {
  const folder = mkdtempSync(join(tmpdir(), 'spillway-host-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [plugin] = [scenario.pluginDir ?? PLUGIN].flat();
  const needsHooks = plugin && client !== CLIENTS.current && scenario.commandHooks !== false;
  const settings = needsHooks ? withCommandHooks(scenario.settings, plugin) : scenario.settings;
  const result = await play({ ...scenario, settings }, folder, client);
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
    cli: (args, moreEnv) =>
      execa(process.execPath, [join(PLUGIN, 'dist/cli.cjs'), ...args], {
        cwd: join(result.root, 'project'),
        env: { ...env, ...moreEnv },
        extendEnv: false,
        stripFinalNewline: false,
      }),
  };
}
