import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MAX_OUTPUT_BYTES } from '../../core/limits.ts';
import { shellQuoted } from '../../core/shell-quote.ts';
import { MINUTE_MS } from '../../core/time.ts';
import { onFailedExit } from '../../shell/exit-trap.ts';
import { ifPresent, namesIn, OWNER_ONLY_FILE } from '../../store/files.ts';
import { fileNameFor } from '../../store/layout.ts';
import { type FileOutput, HEAD_BYTES, readOutputFile, readSlice } from '../../store/output-file.ts';

// The client sends a command's output to a file, and when the command fails it reads the first 30,000 characters and
// deletes the file. An exit trap copies it first, within the same temporary folder, and the hook removes the copy. Unlike a wrapper or
// a suffix, the trap is no part of the command, so permissions, other hooks, the status and the working directory stay
// as they are. It must be a copy: the client does not read an output file that has a second hard link.

const CUT_MARK = /\n\n\.\.\. \[\d+ characters truncated\] \.\.\.\n\n/;
/** More than the most that the client can be set to read back. */
const READ_BACK_BYTES = 600_000;
const KEPT_NAME = /\.(?:traps|\d+\.\d+-\d+\.(?:part|output))$/;
const COMPARED_CHARS = 1000;
/**
 * bash names the script's line in its errors, so ours must not count as one. bash restores `LINENO` after a command
 * that sets it, but not after a redirection.
 */
// biome-ignore lint/suspicious/noTemplateCurlyInString: shell syntax
const UNCOUNTED_LINE = '4>&$((${BASH_VERSION:+LINENO-=1,}1))';
const ORPHAN_AFTER_MS = 10 * MINUTE_MS;

/** The client's own temporary folders, which its sandbox lets commands write to. Versions and systems differ in which they use. */
function scratchFolders(env: NodeJS.ProcessEnv): string[] {
  if (!process.getuid) return [];
  const roots = env.CLAUDE_CODE_TMPDIR ? [env.CLAUDE_CODE_TMPDIR] : [...new Set([env.TMPDIR || '/tmp', '/tmp'])];
  return roots.map((root) => join(root, `claude-${process.getuid?.()}`));
}

const copyPrefix = (session: string): string => `spillway-${fileNameFor(session)}.`;

/**
 * Adds the trap to the script that the client runs before each of this session's commands. The copying is done by a
 * file of the plugin's, out of reach of the user's aliases and functions. So it ends when the plugin is removed, and
 * with it the hook that would delete a copy.
 */
export function keepFailedOutputs(session: string, env: NodeJS.ProcessEnv): void {
  const script = env.CLAUDE_ENV_FILE;
  const folders = scratchFolders(env);
  if (!script || folders.length === 0) return;
  const copier = shellQuoted(join(env.CLAUDE_PLUGIN_ROOT || dirname(__dirname), 'keep-failed-output.sh'));
  const prefix = copyPrefix(session);
  const words = [prefix, `${HEAD_BYTES}`, `${MAX_OUTPUT_BYTES}`, ...folders].map(shellQuoted).join(' ');
  const copy = `/usr/bin/env -i PATH="/usr/bin:/bin:\${PATH-}" /bin/sh ${copier} "$1" ${words}`;
  const lists = folders.map((folder) => join(folder, `${prefix}traps`));
  const line = `if [[ -r ${copier} ]]; then ${onFailedExit(copy, lists)}; fi ${UNCOUNTED_LINE}\n`;
  // A resumed session still has its earlier trap, which may be another installation's, and would keep ours from being set.
  const others = (ifPresent(() => readFileSync(script, 'utf8')) ?? '')
    .split('\n')
    .filter((each) => !each.includes(prefix));
  writeFileSync(script, `${others.join('\n').replace(/[^\n]$/, '$&\n')}${line}`, { mode: OWNER_ONLY_FILE });
}

/** Commands in the sandbox have the client's folder as their TMPDIR, so only names of exactly our form count. */
function keptFiles(env: NodeJS.ProcessEnv, prefix: string): string[] {
  return scratchFolders(env).flatMap((folder) =>
    namesIn(folder)
      .filter((name) => name.startsWith(prefix) && KEPT_NAME.test(name))
      .map((name) => join(folder, name)),
  );
}

/** Removes the copies of this session that no hook came for, and those that other sessions left long ago. */
export function dropKeptOutputs(session: string, env: NodeJS.ProcessEnv): void {
  for (const path of keptFiles(env, 'spillway-')) {
    const age = Date.now() - (ifPresent(() => lstatSync(path).ctimeMs) ?? 0);
    if (basename(path).startsWith(copyPrefix(session)) || age > ORPHAN_AFTER_MS) rmSync(path, { force: true });
  }
}

export function wasCutByHost(shown: string): boolean {
  return CUT_MARK.test(shown);
}

/** Takes the whole output of a failed command, if exactly one kept file agrees with what the client showed of it. */
export function takeFailedOutput(
  session: string,
  env: NodeJS.ProcessEnv,
  status: number,
  shown: string,
): FileOutput | undefined {
  const [head = '', tail = head] = shown.split(CUT_MARK);
  // A cut may fall inside a character, so the outermost ones are not compared.
  const [start, end] = [
    head.trim().slice(0, COMPARED_CHARS).slice(0, -2),
    tail.trim().slice(-COMPARED_CHARS).slice(2, -2),
  ];
  if (start === '') return undefined;
  const matches = keptFiles(env, `${copyPrefix(session)}${status}.`).filter((path) => {
    if (path.endsWith('.part')) return false;
    const opening = ifPresent(() => readSlice(path, 0, READ_BACK_BYTES)) ?? '';
    return opening.trimStart().startsWith(start) && opening.includes(end);
  });
  const [only] = matches;
  try {
    return only && matches.length === 1 && wasCutByHost(shown) ? readOutputFile(only) : undefined;
  } finally {
    for (const path of matches) rmSync(path, { force: true });
  }
}
