import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { projectAt } from '../../config/project.ts';
import type { Finding, SetupContext } from '../../core/host.ts';
import { clipped } from '../../core/lines.ts';
import { listing } from '../kit/command-hooks/check.ts';
import { isOurs, listedHooks, settingsIn } from '../kit/command-hooks/listed.ts';
import { cloneFindings, nodeFindings } from '../kit/installation.ts';
import { LEAST_MOD_CLIENT } from './capabilities.ts';
import { clientHasMods, lastSession } from './client.ts';
import { COMMAND_HOOKS, hasCommandHooks, wrongKind } from './command-hooks.ts';
import { LINKED_PLUGIN, obstaclesTo } from './obstacles.ts';
import { type OtherHook, otherHooks } from './other-hooks.ts';
import { managedFiles, pluginLink, settingsFiles } from './settings-files.ts';

const INSTALL = 'spillway install claude-code';
const BARE_MODES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];
const SHORTENED_TOOLS = ['Bash', 'PowerShell', 'Read', 'Grep', 'Glob', 'WebFetch'];

function installation({ env, pluginDir }: SetupContext, plugin: string | undefined): Finding[] {
  const topic = 'plugin';
  const problem = (detail: string): Finding[] => [{ level: 'problem', topic, detail }];
  if (pluginDir) {
    if (!existsSync(join(pluginDir, 'dist', 'mod.js')))
      return problem(`${pluginDir} is not Spillway’s plugin. Name the hooks folder of an installation`);
    return [{ level: 'ok', topic, detail: `loaded from ${pluginDir}` }];
  }
  if (!plugin) return problem(`only its command hooks are there. Run: ${INSTALL}`);
  if (plugin !== LINKED_PLUGIN) return [{ level: 'ok', topic, detail: `installed as ${plugin}` }];
  const link = pluginLink(env);
  if (!existsSync(link)) return problem(`${link} points to a folder that is gone. Run: ${INSTALL}`);
  const target = realpathSync(link);
  return [{ level: 'ok', topic, detail: `linked to ${target}` }, ...cloneFindings(target)];
}

function abilities(context: SetupContext, root: string): Finding[] {
  const { env } = context;
  const topic = 'hooks';
  const hasMods = clientHasMods(env);
  const amiss = wrongKind(hasMods, hasCommandHooks(env, root));
  if (amiss) return [{ level: hasMods ? 'limited' : 'problem', topic, detail: `${amiss}, run: ${INSTALL}` }];
  if (!hasMods) {
    const detail = `with no mods (Claude Code ${LEAST_MOD_CLIENT} has them) there is no cap, no RTK unless execRewriteUnchecked is set, and a failure’s lost ending is added, not swapped in`;
    const isInUsersFile = listedHooks(settingsIn(COMMAND_HOOKS.file(env))).some(isOurs);
    return [...(isInUsersFile ? [listing(COMMAND_HOOKS, context)] : []), { level: 'limited', topic, detail }];
  }
  return lastSession(env)
    ? [{ level: 'ok', topic, detail: 'the mod ran in the last session' }]
    : [{ level: 'limited', topic, detail: 'no session has started since the install. Start one, then check again' }];
}

function clashes(env: NodeJS.ProcessEnv, root: string): Finding[] {
  const clash = (event: string, { command, file }: OtherHook, outcome: string): Finding => ({
    level: 'limited',
    topic: 'clash',
    detail: `the ${event} hook \`${clipped(command || 'with no command', 80)}\` in ${file} may ${outcome}`,
  });
  const rewriters = otherHooks('PreToolUse', ['Bash'], env, root);
  const replacers = otherHooks('PostToolUse', SHORTENED_TOOLS, env, root);
  const givesWay = 'Spillway gives way when it does, and always on a client with no mods';
  return [
    ...rewriters.map((hook) => clash('PreToolUse', hook, `rewrite commands too. ${givesWay}`)),
    ...replacers.map((hook) => clash('PostToolUse', hook, `replace results too. ${givesWay}`)),
  ];
}

export function checkClaudeCode(context: SetupContext, plugin: string | undefined): Finding[] {
  const { env, cwd } = context;
  const { root } = projectAt(cwd);
  const obstacles = obstaclesTo(
    context.pluginDir || !plugin ? 'spillway@inline' : plugin,
    settingsFiles(env, root),
    managedFiles(),
  );
  for (const name of BARE_MODES)
    if (/^(?:1|true)$/.test(env[name] ?? '')) obstacles.push(`${name} is set, so the client runs no plugin’s hooks`);
  return [
    ...installation(context, plugin),
    ...nodeFindings(context),
    ...obstacles.map((detail): Finding => ({ level: 'problem', topic: 'settings', detail })),
    ...abilities(context, root),
    ...clashes(env, root),
  ];
}
