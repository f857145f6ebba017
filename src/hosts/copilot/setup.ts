import { existsSync, rmSync } from 'node:fs';
import { readUserJson } from '../../config/user-file.ts';
import type { Finding, HostSetup, SetupContext } from '../../core/host.ts';
import { UserError } from '../../core/user-error.ts';
import { writeAtomically } from '../../store/files.ts';
import { clashFindings, hookFindings } from '../kit/command-hooks/check.ts';
import { installedNotes } from '../kit/command-hooks/installer.ts';
import { fieldOf, type HookedHost, hookCommand, isOurs, listedHooks, settingsIn } from '../kit/command-hooks/listed.ts';
import { missingFolders, removeMadeFolders } from '../kit/command-hooks/receipt.ts';
import { isOnPath, refuseOldNode } from '../kit/installation.ts';
import { namesOfTool, RESULT_EVENTS } from './after-tool.ts';
import { allCopiesFolders } from './copies.ts';
import { copilotFolder, hookFiles, ownHooksFile } from './folders.ts';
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

const SPILL_LIMIT: Finding = {
  level: 'limited',
  topic: 'spill',
  detail:
    'logs and outputs that Copilot would cut are shortened. Past 20 KB Copilot itself sends only the start, so there a preview adds the ending and counts as a cost',
};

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
  return Number(fieldOf(fieldOf(settingsIn(file), 'spillway'), 'madeFolders')) || missingFolders(file);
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
  removeMadeFolders(file, madeFolders);
  return [`Removed ${file}.`];
}

function check(context: SetupContext): Finding[] {
  const files = hookFiles(context.env, context.cwd);
  // In another file of the hooks folder, the switch is for that file's hooks alone.
  const switches = [ownHooksFile(context.env), ...files.filter((file) => !/[\\/]hooks[\\/][^\\/]+$/.test(file))]
    .filter((file) => fieldOf(settingsIn(file), 'disableAllHooks') === true)
    .map((file) => `disableAllHooks in ${file} turns Spillway off`)
    .map((detail): Finding => ({ level: 'problem', topic: 'settings', detail }));
  const clashes = RESULT_EVENTS.flatMap((event) => clashFindings(files, event, SHORTENED_TOOLS.flatMap(namesOfTool)));
  return [...hookFindings(COPILOT, context), ...switches, SPILL_LIMIT, ...clashes];
}

export const setup: HostSetup = {
  isPresent: ({ env }) => existsSync(copilotFolder(env)) || isOnPath('copilot', env),
  isInstalled: ({ env }) => listedHooks(settingsIn(ownHooksFile(env))).some(isOurs),
  install,
  uninstall,
  check,
};
