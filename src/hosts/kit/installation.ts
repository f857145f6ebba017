import { existsSync, lstatSync, readdirSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { engines } from '../../../package.json';
import { findProgram } from '../../config/find-program.ts';
import type { Finding, SetupContext } from '../../core/host.ts';
import { UserError } from '../../core/user-error.ts';
import { isOlder } from '../../core/versions.ts';
import { problem } from './findings.ts';

const LEAST_NODE = engines.node.slice('>='.length);
const VERSION_ANSWER_MS = 10_000;

/** Whether a host's program is on PATH. It is not started. */
export function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  return [program, `${program}.cmd`].some((name) => findProgram(name, env) !== undefined);
}

export function versionOf(program: string, env: NodeJS.ProcessEnv): string {
  if (program === process.execPath) return process.version;
  return execaSync(program, ['--version'], { env, extendEnv: false, reject: false, timeout: VERSION_ANSWER_MS }).stdout;
}

export function notOurs(path: string): UserError {
  return new UserError(`${path} is in the way, and is not ours. Move it, then try again.`);
}

/** Removes up to `most` of the folders above a deleted file, as far as they hold nothing else. */
export function removeEmptyFolders(deleted: string, most: number): void {
  const folder = dirname(deleted);
  if (most < 1 || !lstatSync(folder).isDirectory() || readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  removeEmptyFolders(folder, most - 1);
}

// What must hold for a host that starts `node` on the files of this installation, and not on a copy of its own.

/** Hooks run the first `node` on the PATH, which need not be the one that runs this command. */
function oldNode(env: NodeJS.ProcessEnv): string | undefined {
  const node = findProgram('node', env);
  const version = node && versionOf(node, env);
  if (!version || !isOlder(version, LEAST_NODE)) return undefined;
  return `the hooks need Node ${LEAST_NODE} or later, but ${node} is ${version}. Put a newer one first on the PATH`;
}

/** Said by `doctor` even where nothing is installed. */
export function ownNodeFindings(version: string = process.version): Finding[] {
  const detail = `Spillway needs Node ${LEAST_NODE} or later, and this is ${version}`;
  return problem('node', isOlder(version, LEAST_NODE) && detail);
}

export function refuseOldNode({ env }: SetupContext): void {
  const tooOld = oldNode(env);
  if (tooOld) throw new UserError(`Not installed: ${tooOld}.`);
}

export function nodeFindings({ env }: SetupContext): Finding[] {
  return problem('node', findProgram('node', env) ? oldNode(env) : 'the hooks need node on the PATH');
}

/** `npm install -g .` only links to the clone. Once that moves, `spillway` is gone too, so this is said beforehand. */
export function cloneWarning(pluginRoot: string): string | undefined {
  const clone = dirname(pluginRoot);
  if (!['.git', 'package.json'].every((name) => existsSync(join(clone, name)))) return undefined;
  return `it runs from the clone ${clone}, and stops without a word if that is moved or deleted. For a copy, run \`npm install -g --install-links .\` there, and install again`;
}

export function cloneNotes({ pluginRoot }: SetupContext): string[] {
  const warning = cloneWarning(pluginRoot);
  return warning ? [`Note that ${warning}.`] : [];
}
