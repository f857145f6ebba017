import { existsSync, realpathSync } from 'node:fs';
import { spillwayHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';
import { readUserJson } from '../../config/user-file.ts';
import type { Finding, SetupContext } from '../../core/host.ts';
import { clipped } from '../../core/lines.ts';
import { MINUTE_MS } from '../../core/time.ts';
import { messageOf } from '../../core/user-error.ts';
import { lastSeenAt } from '../kit/last-seen.ts';
import { matchesTool, type OtherHook, otherHooks } from './other-hooks.ts';
import { pluginLink, settingsFiles } from './settings-files.ts';

const SHORTENED_TOOLS = ['Bash', 'PowerShell', 'Read', 'Grep', 'Glob', 'WebFetch'];

function installation({ env }: SetupContext, marketplacePlugin: string | undefined): Finding {
  const topic = 'plugin';
  const link = pluginLink(env);
  if (marketplacePlugin) return { level: 'ok', topic, detail: `installed as ${marketplacePlugin}` };
  if (existsSync(link)) return { level: 'ok', topic, detail: `linked to ${realpathSync(link)}` };
  return {
    level: 'problem',
    topic,
    detail: `${link} points to a folder that is gone. Run: spillway install claude-code`,
  };
}

function switches(files: readonly string[]): Finding[] {
  return files.filter(existsSync).flatMap((file): Finding[] => {
    const topic = 'settings';
    try {
      const settings: Record<string, unknown> = Object(readUserJson(file));
      const off = ['disableAllHooks', 'allowManagedHooksOnly'].filter((name) => settings[name] === true);
      return off.map((name) => ({ level: 'problem', topic, detail: `${file} sets ${name}, which turns Spillway off` }));
    } catch (error) {
      return [{ level: 'problem', topic, detail: messageOf(error) }];
    }
  });
}

function abilities(home: string): Finding {
  const topic = 'hooks';
  const hooksAt = lastSeenAt(home, 'claude-code', 'hooks');
  if (hooksAt === undefined) return { level: 'limited', topic, detail: 'no session has started since the install' };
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

export function checkClaudeCode(context: SetupContext, marketplacePlugin: string | undefined): Finding[] {
  const { env, cwd } = context;
  const { root } = projectAt(cwd);
  return [
    installation(context, marketplacePlugin),
    ...switches(settingsFiles(env, root)),
    abilities(spillwayHome(env)),
    ...clashes(env, root),
  ];
}
