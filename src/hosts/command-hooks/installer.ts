import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { HostSetup, SetupContext } from '../../core/host.ts';
import { UserError } from '../../core/user-error.ts';
import { namesIn } from '../../store/files.ts';
import { isOnPath } from '../find-program.ts';
import { editSettings } from '../settings-edit.ts';
import { lineAtFault, syntaxProblem } from './check.ts';
import { withOurHooks, withoutOurHooks } from './edit.ts';
import { type HookedHost, hookCommand, wantedHooks } from './hooked-host.ts';
import { isOurs, listedHooks, settingsIn } from './listed.ts';

/** Left in a folder that the install had to make, so that the uninstall removes that folder and no other. */
const MADE_MARKER = '.made-by-spillway';

function install(host: HookedHost, context: SetupContext): string[] {
  const file = host.file(context.env);
  const wanted = wantedHooks(host, context);
  if (mkdirSync(dirname(file), { recursive: true, mode: 0o700 })) writeFileSync(join(dirname(file), MADE_MARKER), '');
  editSettings(file, (text) => {
    const line = lineAtFault(text, true);
    if (line) throw new UserError(`there is a stray comma before line ${line} ends, which ${host.name} cannot read.`);
    return withOurHooks(text, wanted, hookCommand(host, context));
  });
  const problem = syntaxProblem(host, file);
  return [
    `Installed, as hooks in ${file}.`,
    ...(problem ? [`But ${problem}.`] : []),
    host.activation,
    `Check it with: spillway doctor ${host.name}`,
  ];
}

function uninstall(host: HookedHost, { env }: SetupContext): string[] {
  const file = host.file(env);
  let wasListed = false;
  editSettings(file, (text, settings) => {
    wasListed = listedHooks(settings).some(isOurs);
    return withoutOurHooks(text);
  });
  const folder = dirname(file);
  if (namesIn(folder).includes(MADE_MARKER)) {
    rmSync(join(folder, MADE_MARKER));
    if (namesIn(folder).length === 0) rmdirSync(folder);
  }
  return [wasListed ? `Removed the hooks from ${file}.` : 'It was not installed.'];
}

export function installerFor(host: HookedHost): Omit<HostSetup, 'check'> {
  return {
    isPresent: ({ env }) => existsSync(dirname(host.file(env))) || isOnPath(host.name, env),
    isInstalled: ({ env }) => listedHooks(settingsIn(host.file(env))).some(isOurs),
    install: (context) => install(host, context),
    uninstall: (context) => uninstall(host, context),
  };
}
