import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { openclaw } from '../../../hooks/package.json';
import { spillwayHome } from '../../config/home.ts';
import { readUserText } from '../../config/user-file.ts';
import type { HostSetup } from '../../core/host.ts';
import { shellQuoted } from '../../core/shell-quote.ts';
import { UserError } from '../../core/user-error.ts';
import { isOlder } from '../../core/versions.ts';
import { writeAtomically } from '../../store/files.ts';
import { copyFindings, PLUGIN_BUNDLE } from '../kit/copied-plugin.ts';
import { limited, problem } from '../kit/findings.ts';
import { isOnPath, removeEmptyFolders } from '../kit/installation.ts';
import { editSettings, withListItem, withoutSetting, withSetting } from '../kit/settings-edit.ts';
import { lastRunFindings } from './abilities.ts';
import { installedVersion, settingsFile, stateFolder } from './locations.ts';

// OpenClaw's own installer drops the comments from its settings and replaces a link with a file, so we do the same
// two steps ourselves: copy the plugin to where it would, and switch it on.

const ID = 'spillway';
const MANIFEST = 'openclaw.plugin.json';
const ENTRY = ['plugins', 'entries', ID];
const ALLOW_LIST = ['plugins', 'allow'];

const pluginFolder = (env: NodeJS.ProcessEnv): string => join(stateFolder(env), 'extensions', ID);
const isInstalled = (env: NodeJS.ProcessEnv): boolean => existsSync(join(pluginFolder(env), MANIFEST));

function allowedPlugins(settings: unknown): unknown[] {
  const { $include, plugins } = Object(settings);
  if (plugins?.$include || ($include && !plugins)) throw new UserError('its plugins may be set in an included file.');
  return Array.isArray(plugins?.allow) ? plugins.allow : [];
}

function switchedOn(text: string, settings: unknown): string {
  const allowed = allowedPlugins(settings);
  const listed = allowed.length > 0 && !allowed.includes(ID) ? withListItem(text, ALLOW_LIST, ID) : text;
  const withAccess = withSetting(listed, [...ENTRY, 'hooks', 'allowConversationAccess'], true);
  return withSetting(withAccess, [...ENTRY, 'enabled'], true);
}

function switchedOff(text: string, settings: unknown): string {
  const allowed = allowedPlugins(settings);
  // An empty list allows every plugin, so the last name stays.
  const at = allowed.length > 1 ? allowed.indexOf(ID) : -1;
  return withoutSetting(at < 0 ? text : withoutSetting(text, [...ALLOW_LIST, at]), ENTRY);
}

function editOrAdvise(env: NodeJS.ProcessEnv, edit: typeof switchedOn, commands: string[]): void {
  try {
    editSettings(settingsFile(env), edit);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const advice = 'Nothing was changed. If the file is JSON5 that OpenClaw reads, let OpenClaw edit it:';
    throw new UserError([error.message, advice, ...commands.map((command) => `  openclaw ${command}`)].join('\n'));
  }
}

/** OpenClaw itself skips a plugin that needs a later release, and says so only in its log. */
function oldHost(env: NodeJS.ProcessEnv): string | undefined {
  const [version, least] = [installedVersion(env), openclaw.install.minHostVersion.slice('>='.length)];
  return version && isOlder(version, least)
    ? `it needs OpenClaw ${least} or later, not ${version}. Run: openclaw update`
    : undefined;
}

function switchedOffBy(file: string): string | undefined {
  const { enabled, allow, deny, entries } = Object(Object(existsSync(file) && parse(readUserText(file))).plugins);
  const causes = {
    'plugins.enabled': enabled === false,
    'plugins.deny': Array.isArray(deny) && deny.includes(ID),
    'plugins.allow': Array.isArray(allow) && allow.length > 0 && !allow.includes(ID),
    [`${ENTRY.join('.')}.enabled`]: entries?.[ID]?.enabled === false,
  };
  const cause = Object.keys(causes).find((name) => causes[name]);
  return cause && `${cause} in ${file} turns Spillway off`;
}

export const setup: HostSetup = {
  isPresent: ({ env }) => existsSync(stateFolder(env)) || isOnPath('openclaw', env),

  isInstalled: ({ env }) => isInstalled(env),

  install({ env, pluginRoot }) {
    const tooOld = oldHost(env);
    if (tooOld) throw new UserError(`Not installed: ${tooOld}`);
    editOrAdvise(env, switchedOn, [
      `plugins install ${shellQuoted(pluginRoot)} --force --accept-capabilities`,
      `config set ${ENTRY.join('.')}.hooks.allowConversationAccess true`,
    ]);
    for (const file of [PLUGIN_BUNDLE, 'package.json', MANIFEST]) {
      writeAtomically(join(pluginFolder(env), file), readFileSync(join(pluginRoot, file)));
    }
    const obstacle = switchedOffBy(settingsFile(env));
    if (obstacle) throw new UserError(`Installed in ${pluginFolder(env)}, but ${obstacle}.`);
    return [
      `Installed in ${pluginFolder(env)}, and switched on in ${settingsFile(env)}.`,
      'It may read your prompts, for recall and memory. To load it, run: openclaw gateway restart',
    ];
  },

  uninstall({ env }) {
    if (existsSync(settingsFile(env))) editOrAdvise(env, switchedOff, [`plugins uninstall ${ID}`]);
    if (!isInstalled(env)) return ['It was not installed.'];
    const folder = pluginFolder(env);
    rmSync(folder, { recursive: true });
    removeEmptyFolders(folder, 1);
    return [`Removed ${folder}, and its entry in ${settingsFile(env)}.`];
  },

  check: ({ env, pluginRoot }) => [
    ...copyFindings('openclaw', join(pluginFolder(env), PLUGIN_BUNDLE), pluginRoot),
    ...problem('settings', oldHost(env), switchedOffBy(settingsFile(env))),
    ...(lastRunFindings(spillwayHome(env)) ?? limited('hooks', 'no agent has run with the plugin yet')),
  ],
};
