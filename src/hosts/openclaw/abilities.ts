import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Finding } from '../../core/host.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';
import type { RunContext } from './api.ts';
import { shellTakesCap } from './before-exec.ts';
import type { Host } from './host.ts';
import { pluginSettings } from './plugin-settings.ts';
import { obstacleToFetchBack, obstacleToRewrite, obstacleToShortening } from './policy.ts';

const UNKNOWN_RELEASE = 'this release of OpenClaw is laid out in a way that Spillway does not know; update Spillway';

function finding(topic: string, works: string, obstacle: string | undefined): Finding {
  return obstacle
    ? { level: 'limited', topic, detail: `off in the last run: ${obstacle}` }
    : { level: 'ok', topic, detail: works };
}

function obstacleToRecall({ api }: Host): string | undefined {
  const hooks = api.runtime.config.current().plugins?.entries?.spillway?.hooks;
  if (hooks?.allowPromptInjection === false) return 'hooks.allowPromptInjection is false';
  if (hooks?.allowConversationAccess) return undefined;
  return 'it needs: openclaw config set plugins.entries.spillway.hooks.allowConversationAccess true';
}

/** What Spillway can do in this run, and what stands in the way of the rest. */
export function abilities(host: Host, context: RunContext): Finding[] {
  const { api, modules, env } = host;
  const unreachable = obstacleToFetchBack(api, context);
  const hidden = unreachable && `${unreachable}, so the agent could not read an artifact back`;
  const judged = modules ? obstacleToRewrite(api, modules, context) : UNKNOWN_RELEASE;
  const rewrites = shellTakesCap(env) ? 'RTK or the cap' : 'RTK; the cap needs SHELL to be bash or zsh';
  const unshortened = modules?.runningCommand ? (obstacleToShortening(api) ?? hidden) : UNKNOWN_RELEASE;
  return [
    finding('previews', 'exec, read and web_fetch, successes and failures', unshortened),
    finding('rewrite', rewrites, process.platform === 'win32' ? 'the shell is PowerShell' : (judged ?? hidden)),
    finding('recall', 'recall and memory', obstacleToRecall(host)),
    ...pluginSettings(api.pluginConfig).warnings.map(
      (detail): Finding => ({ level: 'limited', topic: 'settings', detail }),
    ),
  ];
}

// What applies depends on the session, the approvals store and a JSON5 file. The plugin sees them all as the host
// does, so it notes what it found, and `doctor` never starts the host to ask.

const pathOf = (home: string): string => join(home, 'seen', 'openclaw.json');

export function noteLastRun(home: string, findings: readonly Finding[]): void {
  writeAtomically(pathOf(home), JSON.stringify({ version: 1, findings }));
}

export function lastRunFindings(home: string): Finding[] | undefined {
  const finding = z.object({ level: z.enum(['ok', 'limited', 'problem']), topic: z.string(), detail: z.string() });
  return readDerived(pathOf(home), z.object({ version: z.literal(1), findings: z.array(finding) }))?.findings;
}
