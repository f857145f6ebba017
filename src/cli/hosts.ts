import type { HostSetup, SetupContext } from '../core/host.ts';
import { choiceArgument } from './arguments.ts';
import { type CliContext, pluginRoot } from './command.ts';

export interface Host {
  name: string;
  setup: HostSetup;
}

export function setupContext({ env, cwd }: CliContext): SetupContext {
  return { env, cwd, pluginRoot: pluginRoot() };
}

/** The host that the user named, or else all those that pass the test. */
export async function chosenHosts(
  { hosts }: CliContext,
  named: string | undefined,
  otherwise: (setup: HostSetup) => boolean,
): Promise<Host[]> {
  if (named !== undefined) choiceArgument('The host', named, Object.keys(hosts));
  const rows = Object.entries(hosts).filter(([name]) => named === undefined || name === named);
  const loaded = await Promise.all(rows.map(async ([name, row]) => ({ name, setup: (await row.setup()).setup })));
  return loaded.filter(({ setup }) => named !== undefined || otherwise(setup));
}
