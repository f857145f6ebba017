import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { engines } from '../../../package.json';
import { SWEPT_ROUTES_IN_WORDS } from '../../compression/sweep/routes.ts';
import { findProgram } from '../../config/find-program.ts';
import { openRuntime } from '../../config/runtime.ts';
import { sweepsUnasked } from '../../config/sweeps-unasked.ts';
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

export function sweepFinding(host: string, { cwd, env }: SetupContext): Finding {
  const { home, settings } = openRuntime(cwd, env);
  const topic = 'sweep';
  if (!sweepsUnasked(settings))
    return { level: 'ok', topic, detail: `none, as longSessions.mode is ${settings['longSessions.mode']}` };
  const detail = `only for ${SWEPT_ROUTES_IN_WORDS}`;
  return (lastSeenAt(home, host, 'other-route') ?? 0) > (lastSeenAt(home, host, 'swept-route') ?? 0)
    ? { level: 'limited', topic, detail: `${detail}. Your latest prompt took another route, where nothing is swept` }
    : { level: 'ok', topic, detail };
}
