import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { spillwayHome } from '../../config/home.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';
import { cacheFolder } from '../../store/layout.ts';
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

/** A file changes for other reasons too, so the time of its deny rules is kept for as long as they stay the same. */
function denyRulesSince(file: string, home: string): number {
  const rules = JSON.stringify(Object(settingsIn(file).permissions).deny ?? []);
  const path = join(cacheFolder(home), `deny-${fingerprint(file)}.json`);
  const known = readDerived(path, z.object({ version: z.literal(1), print: z.string(), since: z.number() }));
  if (known?.print === fingerprint(rules)) return known.since;
  const since = rules === '[]' ? 0 : statSync(file).mtimeMs;
  if (known || since) writeAtomically(path, JSON.stringify({ version: 1, print: fingerprint(rules), since }));
  return since;
}

/** A command hook cannot ask the client about a call, so it distrusts whatever was stored before this time. */
export function denyRulesChangedAt(env: NodeJS.ProcessEnv, projectRoot: string): number {
  return Math.max(...settingsFiles(env, projectRoot).map((file) => denyRulesSince(file, spillwayHome(env))));
}

/** What is amiss, unless a client has exactly one of the two. */
export function wrongKind(hasMods: boolean, hasHooks: boolean): string | undefined {
  if (hasMods !== hasHooks) return undefined;
  return hasMods
    ? 'this client runs mods, so the command hooks in its settings only slow each call. To remove them'
    : 'this client is too old for mods or has them off, so nothing is shortened. To add command hooks instead';
}
