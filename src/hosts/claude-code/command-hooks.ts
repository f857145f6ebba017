import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type HookedHost, hooksIn, isOurs, settingsIn } from '../kit/command-hooks/listed.ts';
import { configFolder, settingsFiles } from './settings-files.ts';

const options = { timeout: 12 };

/** What `install` adds for a client without mods. A session's start and end are the plugin's own hooks on any client. */
export const COMMAND_HOOKS: HookedHost = {
  name: 'claude-code',
  file: (env) => join(configFolder(env), 'settings.json'),
  allowsComments: false,
  hooks: [
    { event: 'UserPromptSubmit', options },
    { event: 'PreToolUse', options },
    { event: 'PostToolUse', matcher: '^(Bash|PowerShell|Read|Grep|Glob|WebFetch|mcp__.*)$', options },
    { event: 'PostToolUseFailure', matcher: 'Bash|PowerShell', options },
    { event: 'PreCompact', options },
    { event: 'Stop', options },
  ],
  activation: 'They are active from the next session.',
};

export function hasCommandHooks(env: NodeJS.ProcessEnv, projectRoot: string): boolean {
  return hooksIn(settingsFiles(env, projectRoot)).some((hook) => hook.event === 'PostToolUse' && isOurs(hook));
}

/** A command hook cannot ask the client about a call, so it distrusts whatever was stored before this time. */
export function denyRulesChangedAt(env: NodeJS.ProcessEnv, projectRoot: string): number {
  const files = settingsFiles(env, projectRoot).filter((file) => Object(settingsIn(file)).permissions?.deny?.length);
  return Math.max(0, ...files.map((file) => statSync(file).mtimeMs));
}

/** What is amiss, unless a client has exactly one of the two. */
export function wrongKind(hasMods: boolean, hasHooks: boolean): string | undefined {
  if (hasMods !== hasHooks) return undefined;
  return hasMods
    ? 'this client runs mods, so the command hooks in its settings only slow each call. To remove them'
    : 'this client is too old for mods or has them off, so nothing is shortened. To add command hooks instead';
}
