import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { projectAt } from '../../config/project.ts';
import type { Finding, SetupContext } from '../../core/host.ts';
import { clashes, listing } from '../kit/command-hooks/check.ts';
import { hooksIn, isOurs } from '../kit/command-hooks/listed.ts';
import { limited, ok, problem } from '../kit/findings.ts';
import { cloneWarning, nodeFindings } from '../kit/installation.ts';
import { LEAST_MOD_CLIENT } from './capabilities.ts';
import { clientHasMods, lastSession } from './client.ts';
import { COMMAND_HOOKS, hasCommandHooks, wrongKind } from './command-hooks.ts';
import { LINKED_PLUGIN, obstaclesTo } from './obstacles.ts';
import { otherHooks } from './other-hooks.ts';
import { pluginLink, settingsFiles } from './settings-files.ts';

const INSTALL = 'spillway install claude-code';
const BARE_MODES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];
const SHORTENED_TOOLS = ['Bash', 'PowerShell', 'Read', 'Grep', 'Glob', 'WebFetch'];
const GIVES_WAY = 'Spillway gives way when it does, and always on a client with no mods';

function installation({ env, pluginDir }: SetupContext, plugin: string | undefined): Finding[] {
  if (pluginDir) {
    if (existsSync(join(pluginDir, 'dist', 'mod.js'))) return ok('plugin', `loaded from ${pluginDir}`);
    return problem('plugin', `${pluginDir} is not Spillway’s plugin. Name the hooks folder of an installation`);
  }
  if (!plugin) return problem('plugin', `only its command hooks are there. Run: ${INSTALL}`);
  if (plugin !== LINKED_PLUGIN) return ok('plugin', `installed as ${plugin}`);
  const link = pluginLink(env);
  if (!existsSync(link)) return problem('plugin', `${link} points to a folder that is gone. Run: ${INSTALL}`);
  const target = realpathSync(link);
  return [...ok('plugin', `linked to ${target}`), ...limited('plugin', cloneWarning(target))];
}

function abilities(context: SetupContext, root: string): Finding[] {
  const { env } = context;
  const hasMods = clientHasMods(env);
  const amiss = wrongKind(hasMods, hasCommandHooks(env, root));
  if (amiss) return (hasMods ? limited : problem)('hooks', `${amiss}, run: ${INSTALL}`);
  if (!hasMods) {
    const detail = `with no mods (Claude Code ${LEAST_MOD_CLIENT} has them) there is no cap, no RTK unless execRewriteUnchecked is set, and a failure’s lost ending is added, not swapped in`;
    const isInUsersFile = hooksIn([COMMAND_HOOKS.file(env)]).some(isOurs);
    return [...(isInUsersFile ? listing(COMMAND_HOOKS, context) : []), ...limited('hooks', detail)];
  }
  if (lastSession(env)) return ok('hooks', 'the mod ran in the last session');
  return limited('hooks', 'no session has started since the install. Start one, then check again');
}

export function checkClaudeCode(context: SetupContext, plugin: string | undefined): Finding[] {
  const { env, cwd, pluginDir } = context;
  const { root } = projectAt(cwd);
  const bareModes = BARE_MODES.filter((name) => /^(?:1|true)$/.test(env[name] ?? ''));
  return [
    ...installation(context, plugin),
    ...nodeFindings(context),
    ...problem('settings', ...obstaclesTo(pluginDir || !plugin ? 'spillway@inline' : plugin, settingsFiles(env, root))),
    ...problem('settings', ...bareModes.map((name) => `${name} is set, so the client runs no plugin’s hooks`)),
    ...abilities(context, root),
    ...clashes(otherHooks('PreToolUse', ['Bash'], env, root), `rewrite commands too. ${GIVES_WAY}`),
    ...clashes(otherHooks('PostToolUse', SHORTENED_TOOLS, env, root), `replace results too. ${GIVES_WAY}`),
  ];
}
