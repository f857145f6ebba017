import { Option } from 'clipanion';
import type { HostSetup, SetupContext } from '../core/host.ts';
import type { TranscriptReader } from '../sessions/reader.ts';
import { choiceArgument } from './arguments.ts';
import { type CliContext, pluginRoot } from './command.ts';

export interface Host {
  name: string;
  setup: HostSetup;
}

export function setupContext({ env, cwd }: CliContext): SetupContext {
  return { env, cwd, pluginRoot: pluginRoot() };
}

export function installableHosts(hosts: CliContext['hosts']): string[] {
  return Object.keys(hosts).filter((name) => hosts[name]?.setup);
}

/** The host that the user named, or else all those that pass the test. */
export async function chosenHosts(
  { hosts }: CliContext,
  named: string | undefined,
  otherwise: (setup: HostSetup) => boolean,
): Promise<Host[]> {
  if (named !== undefined) choiceArgument('The host', named, installableHosts(hosts));
  const rows = Object.entries(hosts).filter(([name]) => named === undefined || name === named);
  const loaded = await Promise.all(
    rows.flatMap(([name, row]) => row.setup?.().then(({ setup }) => ({ name, setup })) ?? []),
  );
  return loaded.filter(({ setup }) => named !== undefined || otherwise(setup));
}

export function hostOption(): string | undefined {
  return Option.String('--host', { description: 'Whose transcripts to read, such as codex, or all (claude-code).' });
}

/** The readers that `--host` asks for. */
export async function chosenReaders({ hosts }: CliContext, named: string = 'claude-code'): Promise<TranscriptReader[]> {
  const names = Object.keys(hosts).filter((name) => hosts[name]?.transcript);
  const chosen = choiceArgument('--host', named, [...names, 'all']) === 'all' ? names : [named];
  const loaded = await Promise.all(chosen.map((name) => hosts[name]?.transcript?.()));
  return loaded.flatMap((module) => module?.reader ?? []);
}
