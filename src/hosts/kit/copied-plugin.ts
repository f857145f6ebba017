import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SWEPT_ROUTES_IN_WORDS } from '../../compression/sweep/routes.ts';
import { openRuntime } from '../../config/runtime.ts';
import { sweepsUnasked } from '../../config/schema.ts';
import type { Finding, HostSetup, SetupContext } from '../../core/host.ts';
import { writeAtomically } from '../../store/files.ts';
import { limited, ok, problem } from './findings.ts';
import { notOurs, removeEmptyFolders } from './installation.ts';
import { lastSeenAt } from './last-seen.ts';

// Hosts are given a copy and not a link, so that moving or deleting this installation cannot break their start.

export const PLUGIN_BUNDLE = join('dist', 'plugin.mjs');

/** Whether the copy that a host loads is the plugin of this installation. */
export function copyFindings(host: string, copy: string, pluginRoot: string): Finding[] {
  const mend = `Run: spillway install ${host}`;
  if (!existsSync(copy)) return problem('plugin', `${copy} is gone. ${mend}`);
  const isCurrent = readFileSync(copy).equals(readFileSync(join(pluginRoot, PLUGIN_BUNDLE)));
  return isCurrent
    ? ok('plugin', `installed as ${copy}`)
    : limited('plugin', `${copy} is from another release. ${mend}`);
}

/** A host that loads whatever is in its folder of plugins, so that no setting is edited, and that Spillway sweeps. */
interface SweptHost {
  name: string;
  /** `place` is our file or folder there, `script` what the host starts, and `folders` how many above it we may have made. */
  paths(env: NodeJS.ProcessEnv): { place: string; script: string; copy: string; folders: number };
  /** How a script of ours starts. */
  mark: string;
  /** The script's text, where it is not the copy itself. */
  loader?: string;
  /** What survives a compaction there. */
  works: string;
  /** Who has the last word there on a rewritten command. */
  judges: string;
}

const SWEEP_NOTES = [
  `Sweeps are on for ${SWEPT_ROUTES_IN_WORDS}: in a long session, old results and long inputs move to the store, and Claude’s old thinking is dropped.`,
  'To turn them off: spillway settings set longSessions.mode off',
];

function sweepFindings(host: string, { cwd, env }: SetupContext): Finding[] {
  const { home, settings } = openRuntime(cwd, env);
  if (!sweepsUnasked(settings)) return ok('sweep', `none, as longSessions.mode is ${settings['longSessions.mode']}`);
  const detail = `only for ${SWEPT_ROUTES_IN_WORDS}`;
  return (lastSeenAt(home, host, 'other-route') ?? 0) > (lastSeenAt(home, host, 'swept-route') ?? 0)
    ? limited('sweep', `${detail}. Your latest prompt took another route, where nothing is swept`)
    : ok('sweep', detail);
}

export function sweptHostSetup({ name, paths, mark, loader, works, judges }: SweptHost): Omit<HostSetup, 'isPresent'> {
  const isOurs = (script: string): boolean => existsSync(script) && readFileSync(script, 'utf8').startsWith(mark);
  return {
    isInstalled: ({ env }) => isOurs(paths(env).script),

    install({ env, cwd, pluginRoot }) {
      const notes = sweepsUnasked(openRuntime(cwd, env).settings) ? SWEEP_NOTES : [];
      const { place, script, copy } = paths(env);
      if (existsSync(place) && !isOurs(script)) throw notOurs(place);
      writeAtomically(copy, readFileSync(join(pluginRoot, PLUGIN_BUNDLE)));
      if (loader) writeAtomically(script, loader);
      return [`Installed, as ${place}.`, `It is active from the next start of ${name}.`, ...notes];
    },

    uninstall({ env }) {
      const { place, script, copy, folders } = paths(env);
      if (!isOurs(script)) return ['It was not installed.'];
      for (const file of [script, copy]) rmSync(file, { force: true });
      removeEmptyFolders(script, folders);
      return [`Removed ${place}.`];
    },

    check: (context) => [
      ...copyFindings(name, paths(context.env).copy, context.pluginRoot),
      ...ok('hooks', `previews of successes and failures, recall, memory, ${works}`),
      ...sweepFindings(name, context),
      ...limited('rewrite', `${judges} the rewritten command, so no cap, and RTK only with execRewriteUnchecked`),
    ],
  };
}
