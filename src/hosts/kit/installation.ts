import { existsSync, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { engines } from '../../../package.json';
import { SWEPT_ROUTES_IN_WORDS } from '../../compression/sweep/routes.ts';
import { findProgram } from '../../config/find-program.ts';
import { openRuntime } from '../../config/runtime.ts';
import { sweepsUnasked } from '../../config/schema.ts';
import type { Finding, SetupContext } from '../../core/host.ts';
import { UserError } from '../../core/user-error.ts';
import { isOlder } from '../../core/versions.ts';
import { lastSeenAt } from './last-seen.ts';

// What must hold for a host that starts `node` on the files of this installation, and not on a copy of its own.

const LEAST_NODE = engines.node.slice('>='.length);
const NODE_ANSWER_MS = 10_000;

/** Hooks run the first `node` on the PATH, which need not be the one that runs this command. */
function oldNode(env: NodeJS.ProcessEnv): string | undefined {
  const node = findProgram('node', env);
  if (!node) return undefined;
  const options = { env, extendEnv: false, reject: false, timeout: NODE_ANSWER_MS };
  const version = node === process.execPath ? process.version : execaSync(node, ['--version'], options).stdout;
  if (!isOlder(version, LEAST_NODE)) return undefined;
  return `the hooks need Node ${LEAST_NODE} or later, but ${node} is ${version}. Put a newer one first on the PATH`;
}

/** Said by `doctor` even where nothing is installed. */
export function ownNodeFindings(version: string = process.version): Finding[] {
  const detail = `Spillway needs Node ${LEAST_NODE} or later, and this is ${version}`;
  return isOlder(version, LEAST_NODE) ? [{ level: 'problem', topic: 'node', detail }] : [];
}

export function refuseOldNode({ env }: SetupContext): void {
  const problem = oldNode(env);
  if (problem) throw new UserError(`Not installed: ${problem}.`);
}

export function nodeFindings({ env }: SetupContext): Finding[] {
  const detail = findProgram('node', env) ? oldNode(env) : 'the hooks need node on the PATH';
  return detail ? [{ level: 'problem', topic: 'node', detail }] : [];
}

/** `npm install -g .` only links to the clone. Once that moves, `spillway` is gone too, so this is said beforehand. */
export function cloneFindings(pluginRoot: string): Finding[] {
  const clone = dirname(pluginRoot);
  if (!['.git', 'package.json'].every((name) => existsSync(join(clone, name)))) return [];
  const detail = `it runs from the clone ${clone}, and stops without a word if that is moved or deleted. For a copy, run \`npm install -g --install-links .\` there, and install again`;
  return [{ level: 'limited', topic: 'plugin', detail }];
}

export function cloneNotes({ pluginRoot }: SetupContext): string[] {
  return cloneFindings(pluginRoot).map(({ detail }) => `Note that ${detail}.`);
}

/** What an install says on a host that Spillway sweeps. */
export function sweepNotes({ cwd, env }: SetupContext): string[] {
  if (!sweepsUnasked(openRuntime(cwd, env).settings)) return [];
  return [
    `Sweeps are on for ${SWEPT_ROUTES_IN_WORDS}: in a long session, old results and long inputs move to the store, and Claude’s old thinking is dropped.`,
    'To turn them off: spillway settings set longSessions.mode off',
  ];
}

function sweepFinding(host: string, { cwd, env }: SetupContext): Finding {
  const { home, settings } = openRuntime(cwd, env);
  const topic = 'sweep';
  if (!sweepsUnasked(settings))
    return { level: 'ok', topic, detail: `none, as longSessions.mode is ${settings['longSessions.mode']}` };
  const detail = `only for ${SWEPT_ROUTES_IN_WORDS}`;
  return (lastSeenAt(home, host, 'other-route') ?? 0) > (lastSeenAt(home, host, 'swept-route') ?? 0)
    ? { level: 'limited', topic, detail: `${detail}. Your latest prompt took another route, where nothing is swept` }
    : { level: 'ok', topic, detail };
}

/** What works on a host that Spillway sweeps. `judges` says who has the last word there on a rewritten command. */
export function pluginFindings(host: string, context: SetupContext, works: string, judges: string): Finding[] {
  const limit = `${judges} the rewritten command, so no cap, and RTK only with execRewriteUnchecked`;
  return [
    { level: 'ok', topic: 'hooks', detail: `previews of successes and failures, recall, memory, ${works}` },
    sweepFinding(host, context),
    { level: 'limited', topic: 'rewrite', detail: limit },
  ];
}

/** Whether a host's program is on PATH. It is not started. */
export function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  return [program, `${program}.cmd`].some((name) => findProgram(name, env) !== undefined);
}

// Hosts are given a copy and not a link, so that moving or deleting this installation cannot break their start.

export const PLUGIN_BUNDLE = join('dist', 'plugin.mjs');

/** Whether the copy that a host loads is the plugin of this installation. */
export function copyFinding(host: string, copy: string, pluginRoot: string): Finding {
  const topic = 'plugin';
  if (readFileSync(copy).equals(readFileSync(join(pluginRoot, PLUGIN_BUNDLE)))) {
    return { level: 'ok', topic, detail: `installed as ${copy}` };
  }
  return { level: 'limited', topic, detail: `${copy} is from another release. Run: spillway install ${host}` };
}

/** Deletes a copy, and the host's folder for plugins if it held nothing else. */
export function removeCopy(copy: string): void {
  rmSync(copy, { recursive: true });
  const folder = dirname(copy);
  if (lstatSync(folder).isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
}
