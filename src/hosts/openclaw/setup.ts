import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { spillwayHome, userHome } from '../../config/home.ts';
import type { Finding, HostSetup } from '../../core/host.ts';
import { shellQuoted } from '../../core/shell-quote.ts';
import { UserError } from '../../core/user-error.ts';
import { writeAtomically } from '../../store/files.ts';
import { isOnPath } from '../kit/find-program.ts';
import { copyFinding, PLUGIN_BUNDLE, removeCopy } from '../kit/plugin-copy.ts';
import { editSettings, withListItem, withoutSetting, withSetting } from '../kit/settings-edit.ts';
import { lastRunFindings } from './last-run.ts';

// OpenClaw's own installer drops the comments from its settings and replaces a link with a file, so we do the same
// two steps ourselves: copy the plugin to where it would, and switch it on.

const ID = 'spillway';
const MANIFEST = 'openclaw.plugin.json';
const ENTRY = ['plugins', 'entries', ID];
const ALLOW_LIST = ['plugins', 'allow'];

function pathFrom(variable: string | undefined, env: NodeJS.ProcessEnv): string | undefined {
  return variable ? resolve(variable.replace(/^~(?=$|[\\/])/, () => userHome(env))) : undefined;
}

export function stateFolder(env: NodeJS.ProcessEnv): string {
  return pathFrom(env.OPENCLAW_STATE_DIR, env) ?? join(pathFrom(env.OPENCLAW_HOME, env) ?? userHome(env), '.openclaw');
}

const settingsFile = (env: NodeJS.ProcessEnv): string =>
  pathFrom(env.OPENCLAW_CONFIG_PATH, env) ?? join(stateFolder(env), 'openclaw.json');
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
  return withSetting(
    withSetting(listed, [...ENTRY, 'hooks', 'allowConversationAccess'], true),
    [...ENTRY, 'enabled'],
    true,
  );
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

export const setup: HostSetup = {
  isPresent: ({ env }) => existsSync(stateFolder(env)) || isOnPath('openclaw', env),

  isInstalled: ({ env }) => isInstalled(env),

  install({ env, pluginRoot }) {
    editOrAdvise(env, switchedOn, [
      `plugins install ${shellQuoted(pluginRoot)} --force --accept-capabilities`,
      `config set ${ENTRY.join('.')}.hooks.allowConversationAccess true`,
    ]);
    for (const file of [PLUGIN_BUNDLE, 'package.json', MANIFEST]) {
      writeAtomically(join(pluginFolder(env), file), readFileSync(join(pluginRoot, file)));
    }
    return [
      `Installed in ${pluginFolder(env)}, and switched on in ${settingsFile(env)}.`,
      'It may read your prompts, for recall and memory. To load it, run: openclaw gateway restart',
    ];
  },

  uninstall({ env }) {
    if (existsSync(settingsFile(env))) editOrAdvise(env, switchedOff, [`plugins uninstall ${ID}`]);
    if (!isInstalled(env)) return ['It was not installed.'];
    const folder = pluginFolder(env);
    removeCopy(folder);
    return [`Removed ${folder}, and its entry in ${settingsFile(env)}.`];
  },

  check({ env, pluginRoot }) {
    const notYet: Finding = { level: 'limited', topic: 'hooks', detail: 'no agent has run with the plugin yet' };
    return [
      copyFinding('openclaw', join(pluginFolder(env), PLUGIN_BUNDLE), pluginRoot),
      ...(lastRunFindings(spillwayHome(env)) ?? [notYet]),
    ];
  },
};
