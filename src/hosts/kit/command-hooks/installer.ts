import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { readUserText } from '../../../config/user-file.ts';
import type { HostSetup, SetupContext } from '../../../core/host.ts';
import { UserError } from '../../../core/user-error.ts';
import { writeAtomically } from '../../../store/files.ts';
import { cloneNotes, isOnPath, refuseOldNode } from '../installation.ts';
import { editSettings, NEW_FILE } from '../settings-edit.ts';
import { lineAtFault, syntaxProblem } from './check.ts';
import { withOurHooks, withoutOurHooks } from './edit.ts';
import { type HookedHost, hookCommand, hooksIn, isOurs } from './listed.ts';
import { keepReceipt, mended, mendOf, missingFolders, readReceipt, settleReceipt } from './receipt.ts';

const listsOurHooks = (file: string): boolean => hooksIn([file]).some(isOurs);

function install(host: HookedHost, context: SetupContext): string[] {
  refuseOldNode(context);
  const file = host.file(context.env);
  const madeFolders = missingFolders(file);
  const original = existsSync(file) && !listsOurHooks(file) ? readUserText(file) : undefined;
  editSettings(file, (text) => {
    const line = lineAtFault(text, true);
    if (line) throw new UserError(`${host.name} cannot read the stray comma near line ${line}. Remove it.`);
    return withOurHooks(text, host.hooks, hookCommand(host, context));
  });
  const mend = original === undefined ? undefined : mendOf(original, withoutOurHooks(readUserText(file)));
  keepReceipt(file, { version: 1, madeFolders, foundEmpty: original === NEW_FILE, mend });
  return installedNotes(host, context);
}

export function installedNotes(host: HookedHost, context: SetupContext): string[] {
  const file = host.file(context.env);
  const problem = syntaxProblem(host, file);
  return [
    `Installed, as hooks in ${file}.`,
    ...(problem ? [`But ${problem}.`] : []),
    ...cloneNotes(context),
    host.activation,
    `Check it with: spillway doctor ${host.name}`,
  ];
}

function uninstall(host: HookedHost, { env }: SetupContext): string[] {
  const file = host.file(env);
  const wasListed = listsOurHooks(file);
  const receipt = readReceipt(file);
  editSettings(file, (text) => (wasListed ? mended(withoutOurHooks(text), receipt?.mend) : text));
  if (wasListed && receipt?.foundEmpty && !existsSync(file)) writeAtomically(file, NEW_FILE);
  if (receipt) settleReceipt(file, receipt);
  return [wasListed ? `Removed the hooks from ${file}.` : 'It was not installed.'];
}

export function installerFor(host: HookedHost): Omit<HostSetup, 'check'> {
  return {
    isPresent: ({ env }) => existsSync(dirname(host.file(env))) || isOnPath(host.name, env),
    isInstalled: ({ env }) => listsOurHooks(host.file(env)),
    install: (context) => install(host, context),
    uninstall: (context) => uninstall(host, context),
  };
}
