import { existsSync, realpathSync } from 'node:fs';
import { spillwayHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';
import type { Finding, SetupContext } from '../../core/host.ts';
import { clipped } from '../../core/lines.ts';
import { MINUTE_MS } from '../../core/time.ts';
import { cloneFindings, nodeFindings } from '../kit/installation.ts';
import { lastSeenAt } from '../kit/last-seen.ts';
import { LINKED_PLUGIN, obstaclesTo } from './obstacles.ts';
import { matchesTool, type OtherHook, otherHooks } from './other-hooks.ts';
import { managedFiles, pluginLink, settingsFiles } from './settings-files.ts';

const SHORTENED_TOOLS = ['Bash', 'PowerShell', 'Read', 'Grep', 'Glob', 'WebFetch'];

function installation({ env }: SetupContext, plugin: string): Finding[] {
  const topic = 'plugin';
  const link = pluginLink(env);
  if (plugin !== LINKED_PLUGIN) return [{ level: 'ok', topic, detail: `installed as ${plugin}` }];
  if (!existsSync(link)) {
    const detail = `${link} points to a folder that is gone. Run: spillway install claude-code`;
    return [{ level: 'problem', topic, detail }];
  }
  const target = realpathSync(link);
  return [{ level: 'ok', topic, detail: `linked to ${target}` }, ...cloneFindings(target)];
}

function abilities(home: string): Finding {
  const topic = 'hooks';
  const hooksAt = lastSeenAt(home, 'claude-code', 'hooks');
  if (hooksAt === undefined)
    return { level: 'limited', topic, detail: 'no session has started since the install. Start one, then check again' };
  if ((lastSeenAt(home, 'claude-code', 'mod') ?? 0) > hooksAt - MINUTE_MS) {
    return {
      level: 'ok',
      topic,
      detail: 'the mod ran in the last session: RTK or the cap, previews of successes and failures, recall',
    };
  }
  const detail =
    'the last session had no mods (Claude Code 2.1.310 has them), so only command hooks ran: no RTK unless ' +
    'execRewriteUnchecked is set, no cap, and a failure’s lost ending is added, not swapped in';
  return { level: 'limited', topic, detail };
}

function clashes(env: NodeJS.ProcessEnv, root: string): Finding[] {
  const clash = (event: string, { command, file }: OtherHook, outcome: string): Finding => ({
    level: 'limited',
    topic: 'clash',
    detail: `the ${event} hook \`${clipped(command, 80)}\` in ${file} may ${outcome}`,
  });
  const rewriters = otherHooks('PreToolUse', env, root).filter((hook) => matchesTool(hook, 'Bash'));
  const replacers = otherHooks('PostToolUse', env, root).filter((hook) =>
    SHORTENED_TOOLS.some((tool) => matchesTool(hook, tool)),
  );
  const givesWay = 'Spillway gives way when it does, and always on a client with no mods';
  return [
    ...rewriters.map((hook) => clash('PreToolUse', hook, `rewrite commands too. ${givesWay}`)),
    ...replacers.map((hook) => clash('PostToolUse', hook, `replace results too. ${givesWay}`)),
  ];
}

export function checkClaudeCode(context: SetupContext, plugin: string): Finding[] {
  const { env, cwd } = context;
  const { root } = projectAt(cwd);
  const obstacles = obstaclesTo(plugin, settingsFiles(env, root), managedFiles());
  return [
    ...installation(context, plugin),
    ...nodeFindings(context),
    ...obstacles.map((detail): Finding => ({ level: 'problem', topic: 'settings', detail })),
    abilities(spillwayHome(env)),
    ...clashes(env, root),
  ];
}
