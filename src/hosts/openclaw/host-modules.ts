import { readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** OpenClaw's record of a command. It goes on being filled in until the command has ended. */
export interface CommandRecord {
  /** The last 200,000 characters of the output. */
  aggregated: string;
  totalOutputChars: number;
  exited: boolean;
  exitCode?: number | null;
  exitSignal?: string | number | null;
  exitReason?: string;
  terminalStatus?: string;
}

/** What we read from OpenClaw's own modules. Nothing in them is changed. */
export interface HostModules {
  /** The limits that the approvals store puts on an agent's commands. */
  approvalsFor(agentId: string | undefined): { security: string; ask: string };
  /** Masks as the host does. With `mode` off, only the very secrets that it holds. */
  redact(text: string, options?: { mode: 'off' }): string;
  /** Absent in a release that keeps its running commands elsewhere. */
  runningCommand?(id: string): CommandRecord | undefined;
}

const APPROVALS = 'openclaw/plugin-sdk/exec-approvals-runtime';
const LOGGING = 'openclaw/plugin-sdk/logging-core';

/** Finds the modules beside the script that the process was started with. They are loaded already. */
export function hostModules(mainScript: string): HostModules {
  const load = createRequire(realpathSync(mainScript));
  const dist = dirname(dirname(load.resolve(APPROVALS)));
  // The plugin interface has no way to an output past 100,000 characters. This module has, under minified names.
  const registry = readdirSync(dist)
    .filter((name) => /^bash-process-registry-.*\.m?js$/.test(name))
    .flatMap((name) => Object.values<HostModules['runningCommand']>(load(join(dist, name))));
  return {
    runningCommand: registry.find((exported) => exported?.name === 'getSession'),
    redact: (text, options) => load(LOGGING).redactSensitiveText(text, options),
    approvalsFor(agentId) {
      const { loadExecApprovals, resolveExecApprovalsFromFile } = load(APPROVALS);
      const overrides = { security: 'full', ask: 'off' };
      return resolveExecApprovalsFromFile({ file: loadExecApprovals(), agentId, overrides }).agent;
    },
  };
}
