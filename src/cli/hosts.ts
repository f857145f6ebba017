import type { HostSetup, SetupContext } from '../core/host.ts';
import { choiceArgument } from './arguments.ts';
import type { CliContext } from './command.ts';
import { pluginRoot } from './plugin-root.ts';

export interface Host {
  name: string;
  setup: HostSetup;
}

const HOSTS: readonly Host[] = Object.entries(
  import.meta.glob<{ setup: HostSetup }>('../hosts/*/setup.ts', { eager: true }),
).map(([path, { setup }]) => ({ name: path.split('/').at(-2) ?? '', setup }));

export const HOST_NAMES: readonly string[] = HOSTS.map(({ name }) => name);

export function setupContext({ env, cwd }: CliContext): SetupContext {
  return { env, cwd, pluginRoot: pluginRoot() };
}

/** The host that the user named, or else all those that pass the test. */
export function chosenHosts(name: string | undefined, otherwise: (setup: HostSetup) => boolean): Host[] {
  if (name === undefined) return HOSTS.filter(({ setup }) => otherwise(setup));
  const chosen = choiceArgument('The host', name, HOST_NAMES);
  return HOSTS.filter((host) => host.name === chosen);
}
