import { existsSync, rmSync } from 'node:fs';
import { readUserJson } from '../../config/user-file.ts';
import type { Finding, HostSetup, SetupContext } from '../../core/host.ts';
import { UserError } from '../../core/user-error.ts';
import { writeAtomically } from '../../store/files.ts';
import { clashes, hookFindings } from '../kit/command-hooks/check.ts';
import { installedNotes } from '../kit/command-hooks/installer.ts';
import { fieldOf, type HookedHost, hookCommand, isOurs, listedHooks, settingsIn } from '../kit/command-hooks/listed.ts';
import { missingFolders } from '../kit/command-hooks/receipt.ts';
import { limited, problem } from '../kit/findings.ts';
import { isOnPath, refuseOldNode, removeEmptyFolders } from '../kit/installation.ts';
import { allCopiesFolders } from './copies.ts';
import { copilotFolder, hookFiles, ownHooksFile, rivals } from './folders.ts';
import { HEARD_TOOLS, SHORTENED_TOOLS } from './tool-results.ts';

const options = { timeoutSec: 10 };

const COPILOT: HookedHost = {
  name: 'copilot',
  file: ownHooksFile,
  allowsComments: false,
  neverRewrites: true,
  hooks: [
    { event: 'sessionStart', options },
    { event: 'userPromptSubmitted', options },
    { event: 'preToolUse', options },
    { event: 'postToolUse', matcher: HEARD_TOOLS.join('|'), options },
    { event: 'sessionEnd', options },
  ],
  activation: 'They run from the next session.',
};

const SPILL_LIMIT =
  'logs and outputs that Copilot would cut are shortened. Past 20 KB Copilot itself sends only the start, so there a preview adds the ending and counts as a cost';

/** A hook that exits with an error before a tool denies the call, so ours ends in success even with no Node. */
function neverFailing(command: string): object {
  return process.platform === 'win32' ? { powershell: `${command}; exit 0` } : { bash: command };
}

/** The file is written and deleted whole, so it must hold nothing of the user's. */
function refuseForeignHooks(file: string): void {
  const foreign = existsSync(file) ? listedHooks(readUserJson(file)).find((hook) => !isOurs(hook)) : undefined;
  if (foreign)
    throw new UserError(`${file} has a ${foreign.event} hook that is not Spillway’s. Move it to a file beside it.`);
}

/** Noted in our own file, as the client would take a receipt beside it for more hooks. */
function madeFoldersFor(file: string): number {
  return Number(fieldOf(settingsIn(file).spillway, 'madeFolders')) || missingFolders(file);
}

function install(context: SetupContext): string[] {
  refuseOldNode(context);
  const file = ownHooksFile(context.env);
  refuseForeignHooks(file);
  const command = neverFailing(hookCommand(COPILOT, context));
  const hooks = COPILOT.hooks.map(({ event, matcher }) => [
    event,
    [{ type: 'command', matcher, ...command, ...options }],
  ]);
  const content = { version: 1, spillway: { madeFolders: madeFoldersFor(file) }, hooks: Object.fromEntries(hooks) };
  writeAtomically(file, `${JSON.stringify(content, null, 2)}\n`);
  return installedNotes(COPILOT, context);
}

function uninstall({ env }: SetupContext): string[] {
  const file = ownHooksFile(env);
  refuseForeignHooks(file);
  for (const folder of allCopiesFolders(env)) rmSync(folder, { recursive: true });
  if (!existsSync(file)) return ['It was not installed.'];
  const madeFolders = madeFoldersFor(file);
  rmSync(file);
  removeEmptyFolders(file, madeFolders);
  return [`Removed ${file}.`];
}

function check(context: SetupContext): Finding[] {
  const { env, cwd } = context;
  // In another file of the hooks folder, the switch is for that file's hooks alone.
  const switches = [ownHooksFile(env), ...hookFiles(env, cwd).filter((file) => !/[\\/]hooks[\\/][^\\/]+$/.test(file))]
    .filter((file) => settingsIn(file).disableAllHooks === true)
    .flatMap((file) => problem('settings', `disableAllHooks in ${file} turns Spillway off`));
  const limits = [...limited('spill', SPILL_LIMIT), ...clashes(rivals(env, cwd, SHORTENED_TOOLS))];
  return [...hookFindings(COPILOT, context), ...switches, ...limits];
}

export const setup: HostSetup = {
  isPresent: ({ env }) => existsSync(copilotFolder(env)) || isOnPath('copilot', env),
  isInstalled: ({ env }) => listedHooks(settingsIn(ownHooksFile(env))).some(isOurs),
  install,
  uninstall,
  check,
};
