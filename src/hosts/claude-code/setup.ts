import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { projectAt } from '../../config/project.ts';
import { readUserJson } from '../../config/user-file.ts';
import type { HostSetup, SetupContext } from '../../core/host.ts';
import { UserError } from '../../core/user-error.ts';
import { isOnPath } from '../kit/find-program.ts';
import { checkClaudeCode } from './check.ts';
import { enabledPlugins } from './other-hooks.ts';
import { configFolder, pluginLink } from './settings-files.ts';

// The client loads a plugin that it finds in its skills folder, so one link installs us and no setting is edited.

function marketplaceInstall({ env, cwd }: SetupContext): string | undefined {
  return enabledPlugins(env, projectAt(cwd).root).find((name) => name.startsWith('spillway@'));
}

/** True also for a link whose installation has since been moved or deleted. */
function isOurLink(link: string): boolean {
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  return existsSync(link) ? existsSync(join(link, 'dist', 'hook.cjs')) : basename(readlinkSync(link)) === 'hooks';
}

export const setup: HostSetup = {
  isPresent: ({ env }) => existsSync(configFolder(env)) || isOnPath('claude', env),

  isInstalled: (context) => isOurLink(pluginLink(context.env)) || marketplaceInstall(context) !== undefined,

  install(context) {
    const { env, pluginRoot } = context;
    // A settings file that cannot be read may hold a second copy of us, or rules that the user thinks are in force.
    const settingsFile = join(configFolder(env), 'settings.json');
    if (existsSync(settingsFile)) readUserJson(settingsFile);
    const plugin = marketplaceInstall(context);
    if (plugin) return [`Already installed, as the plugin ${plugin}.`];
    const link = pluginLink(env);
    if (isOurLink(link)) rmSync(link);
    else if (lstatSync(link, { throwIfNoEntry: false }))
      throw new UserError(`${link} is in the way, and is not ours. Move it, then try again.`);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(pluginRoot, link, 'junction');
    return [`Installed, as the link ${link}.`, 'It is active from the next session. Check it with: spillway doctor'];
  },

  uninstall(context) {
    const link = pluginLink(context.env);
    const plugin = marketplaceInstall(context);
    const wasLinked = isOurLink(link);
    if (wasLinked) {
      rmSync(link);
      if (lstatSync(dirname(link)).isDirectory() && readdirSync(dirname(link)).length === 0) rmdirSync(dirname(link));
    }
    if (plugin)
      throw new UserError(`It was installed from a marketplace. Remove it with: claude plugin uninstall ${plugin}`);
    return [wasLinked ? `Removed ${link}.` : 'It was not installed.'];
  },

  check: (context) => checkClaudeCode(context, marketplaceInstall(context)),
};
