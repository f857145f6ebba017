import { existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { projectAt } from '../../config/project.ts';
import { readUserJson } from '../../config/user-file.ts';
import type { HostSetup, SetupContext } from '../../core/host.ts';
import { UserError } from '../../core/user-error.ts';
import { installerFor } from '../kit/command-hooks/installer.ts';
import { cloneNotes, isOnPath, notOurs, refuseOldNode, removeEmptyFolders } from '../kit/installation.ts';
import { checkClaudeCode } from './check.ts';
import { clientHasMods } from './client.ts';
import { COMMAND_HOOKS } from './command-hooks.ts';
import { LINKED_PLUGIN, obstaclesTo, ourSwitches } from './obstacles.ts';
import { configFolder, pluginLink, settingsFiles } from './settings-files.ts';

// The client loads a plugin that it finds in its skills folder, so with mods one link installs us and no setting is edited.

const commandHooks = installerFor(COMMAND_HOOKS);

const filesFor = ({ env, cwd }: SetupContext): string[] => settingsFiles(env, projectAt(cwd).root);

function marketplaceInstall(context: SetupContext, isOn = true): string | undefined {
  return [...ourSwitches(filesFor(context))].find(
    ([name, state]) => name !== LINKED_PLUGIN && state.isOn === isOn,
  )?.[0];
}

/** The name of the copy that the client runs, or else of one that it has been told not to. */
function installedPlugin(context: SetupContext): string | undefined {
  const linked = isOurLink(pluginLink(context.env)) ? LINKED_PLUGIN : undefined;
  return marketplaceInstall(context) ?? linked ?? marketplaceInstall(context, false);
}

/** A session that runs our mod though nothing is installed was started with `--plugin-dir`. */
function givenFolder(context: SetupContext): string | undefined {
  return context.pluginDir ?? (context.env.SPILLWAY_MOD && !installedPlugin(context) ? context.pluginRoot : undefined);
}

function unlessObstructed(context: SetupContext, plugin: string, done: string, ...notes: string[]): string[] {
  const obstacles = obstaclesTo(plugin, filesFor(context));
  if (obstacles.length > 0) throw new UserError([done, 'But it will not run:', ...obstacles].join('\n  '));
  return [done, ...notes];
}

/** True also for a link whose installation has since been moved or deleted. */
function isOurLink(link: string): boolean {
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  return existsSync(link) ? existsSync(join(link, 'dist', 'hook.cjs')) : basename(readlinkSync(link)) === 'hooks';
}

/** Adds the command hooks for a client without mods, and takes them from one with mods. */
async function fitHooks(context: SetupContext): Promise<string[]> {
  if (clientHasMods(context.env)) return commandHooks.isInstalled(context) ? commandHooks.uninstall(context) : [];
  await commandHooks.install(context);
  return [`This client runs no mods, so command hooks were added to ${COMMAND_HOOKS.file(context.env)}.`];
}

export const setup: HostSetup = {
  isPresent: ({ env }) => existsSync(configFolder(env)) || isOnPath('claude', env),

  isInstalled: (context) =>
    Boolean(givenFolder(context) ?? installedPlugin(context)) || commandHooks.isInstalled(context),

  async install(context) {
    const { env, pluginRoot } = context;
    refuseOldNode(context);
    // A settings file that cannot be read may hold a second copy of us, or rules that the user thinks are in force.
    const settingsFile = COMMAND_HOOKS.file(env);
    if (existsSync(settingsFile)) readUserJson(settingsFile);
    const plugin = marketplaceInstall(context);
    const already = `Already installed, as the plugin ${plugin}.`;
    if (plugin) return unlessObstructed(context, plugin, already, ...(await fitHooks(context)));
    const link = pluginLink(env);
    if (isOurLink(link)) rmSync(link);
    else if (lstatSync(link, { throwIfNoEntry: false })) throw notOurs(link);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(pluginRoot, link, 'junction');
    const next = 'It is active from the next session. Check it with: spillway doctor';
    const notes = [...(await fitHooks(context)), ...cloneNotes(context), next];
    return unlessObstructed(context, LINKED_PLUGIN, `Installed, as the link ${link}.`, ...notes);
  },

  async uninstall(context) {
    const link = pluginLink(context.env);
    const plugin = installedPlugin(context);
    const removed = commandHooks.isInstalled(context) ? await commandHooks.uninstall(context) : [];
    if (isOurLink(link)) {
      removed.push(`Removed ${link}.`);
      rmSync(link);
      removeEmptyFolders(link, 1);
    }
    if (plugin && plugin !== LINKED_PLUGIN)
      throw new UserError(`It was installed from a marketplace. Remove it with: claude plugin uninstall ${plugin}`);
    return removed.length > 0 ? removed : ['It was not installed.'];
  },

  check: (context) => checkClaudeCode({ ...context, pluginDir: givenFolder(context) }, installedPlugin(context)),
};
