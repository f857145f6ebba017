import { join } from 'node:path';
import type { SetupContext } from '../../../core/host.ts';
import { shellQuoted } from '../../../core/shell-quote.ts';

/** One hook of ours. `options` are the host's own fields beside the command, such as its timeout. */
export interface WantedHook {
  event: string;
  matcher?: string;
  options: Record<string, unknown>;
}

/** What set-up needs to know of a host whose hooks are commands listed in a JSON file. */
export interface HookedHost {
  /** The name of its program, and of its folder here. */
  name: string;
  file(env: NodeJS.ProcessEnv): string;
  allowsComments: boolean;
  /** Set where not even `execRewriteUnchecked` leads to a rewrite. */
  neverRewrites?: boolean;
  hooks: readonly WantedHook[];
  /** What the user must know or do before the hooks run. */
  activation: string;
}

export function hookCommand({ name }: HookedHost, { pluginRoot }: SetupContext): string {
  const script = join(pluginRoot, 'dist', 'hook.cjs');
  if (process.platform === 'win32') return `node "${script}" ${name}`;
  // Gemini CLI takes the shell's "node: not found" for a refusal, and blocks the prompt or hides the result.
  return `node ${shellQuoted(script)} ${name} 2>/dev/null || true`;
}

/** The path that `hookCommand` put in a command. */
export function scriptIn(command: string): string | undefined {
  return /^node ["']?(.+hook\.cjs)/.exec(command)?.[1]?.replaceAll(`'\\''`, "'");
}
